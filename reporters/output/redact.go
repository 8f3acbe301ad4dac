package output

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/reporters/mask"
)

// redactor makes masked copies of events.
type redactor struct {
	mask *mask.Masker
	// aliases maps the ID of a scenario that is named after a secret to the one shown.
	aliases sync.Map
	// fields holds each struct type's fields to mask, which are slow to work out for every event.
	fields sync.Map
}

func newRedactor(masker *mask.Masker) *redactor { return &redactor{mask: masker} }

func (r *redactor) event(event reporters.Event) reporters.Event {
	masked := event
	r.value(reflect.ValueOf(&masked).Elem())
	if event.Start != nil {
		for i, scenario := range event.Start.Scenarios {
			if shown := &masked.Start.Scenarios[i]; shown.Title() != scenario.Title() {
				shown.ID = reporters.Slug(shown.Title()) + "-" + checksum([]byte(scenario.ID))[:8]
				r.aliases.Store(scenario.ID, shown.ID)
			}
		}
	}
	masked.Scenario = r.id(event.Scenario)
	return masked
}

func (r *redactor) id(id string) string {
	if alias, ok := r.aliases.Load(id); ok {
		return alias.(string)
	}
	return id
}

// value masks v, copying whatever it points to first. It walks by reflection so
// that a field added to an event cannot be forgotten.
func (r *redactor) value(v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(r.mask.Text(v.String()))
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(r.mask.JSON(v.Bytes()))
	case kind == reflect.Struct:
		for _, i := range r.fieldsOf(v.Type()) {
			r.value(v.Field(i))
		}
	case kind == reflect.Pointer:
		clone := reflect.New(v.Type().Elem())
		clone.Elem().Set(v.Elem())
		r.value(clone.Elem())
		v.Set(clone)
	case kind == reflect.Slice:
		clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(clone, v)
		for i := range clone.Len() {
			r.value(clone.Index(i))
		}
		v.Set(clone)
	case kind == reflect.Map:
		clone := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			clone.SetMapIndex(r.copyOf(key), r.copyOf(element))
		}
		v.Set(clone)
	}
}

func (r *redactor) fieldsOf(t reflect.Type) (masked []int) {
	if known, ok := r.fields.Load(t); ok {
		return known.([]int)
	}
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() && field.Tag.Get("mask") != "-" {
			masked = append(masked, i)
		}
	}
	r.fields.Store(t, masked)
	return masked
}

func (r *redactor) copyOf(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	r.value(clone)
	return clone
}
