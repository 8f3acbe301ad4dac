package steps

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// Decoder fills structs from plain values, whether those came from a campaign,
// an agent or the shell.
type Decoder struct {
	// Path makes a path attribute absolute, or refuses it. Without it, paths are refused.
	Path func(written string) (string, error)
	// Secret is told of each secret attribute.
	Secret func(value string)
}

// Set decodes one attribute into the struct that target points to. Null leaves the default.
func (d Decoder) Set(target any, field Field, value any) error {
	return d.setField(reflect.ValueOf(target).Elem(), field, value)
}

// Fill decodes every attribute, and joins an *engines.AttributeError for each problem.
func (d Decoder) Fill(target any, values map[string]any) error {
	return d.fill(reflect.ValueOf(target).Elem(), values)
}

func (d Decoder) fill(target reflect.Value, values map[string]any) error {
	fields := Fields(target.Type())
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		field, known := FindField(fields, name)
		if !known {
			problems = append(problems, engines.Invalid(name, "There is no %q here. %s", name, Suggest(name, FieldNames(fields))))
		} else if err := d.setField(target, field, values[name]); err != nil {
			problems = append(problems, engines.Invalid(name, "%s", Sentence(name+": "+err.Error())))
		}
	}
	for _, field := range fields {
		if _, given := values[field.Name]; field.Required && !given {
			problems = append(problems, engines.Invalid(field.Name, "%q is required.", field.Name))
		}
	}
	return errors.Join(problems...)
}

func (d Decoder) setField(target reflect.Value, field Field, value any) error {
	if value == nil {
		if field.Required && field.Type.Kind() != reflect.Interface {
			return errors.New("it is required, so it cannot be null")
		}
		return nil
	}
	if err := d.assign(target.FieldByIndex(field.index), value); err != nil {
		return err
	}
	return field.checkBounds(value)
}

func (f Field) checkBounds(value any) error {
	if text, ok := value.(string); ok && len(f.Enum) > 0 && !slices.Contains(f.Enum, text) {
		return fmt.Errorf("%q is not one of %s. %s", text, strings.Join(f.Enum, ", "), engines.DidYouMean(text, f.Enum))
	}
	number, isNumber := asFloat(value)
	if least, err := strconv.ParseFloat(f.min, 64); isNumber && err == nil && number < least {
		return fmt.Errorf("it must be at least %s", f.min)
	}
	if most, err := strconv.ParseFloat(f.max, 64); isNumber && err == nil && number > most {
		return fmt.Errorf("it must be at most %s", f.max)
	}
	return nil
}

func (d Decoder) assign(target reflect.Value, value any) error {
	switch {
	case target.Kind() == reflect.Interface:
		if value != nil {
			target.Set(reflect.ValueOf(value))
		}
		return nil
	case target.Kind() == reflect.Pointer:
		fresh := reflect.New(target.Type().Elem())
		if err := d.assign(fresh.Elem(), value); err != nil {
			return err
		}
		target.Set(fresh)
		return nil
	case isText(target.Type()):
		return d.assignText(target, value)
	}
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	truth, isBool := value.(bool)
	whole, isWhole := value.(int)
	number, isNumber := asFloat(value)
	switch {
	case isList && target.Kind() == reflect.Slice:
		return d.assignList(target, list)
	case isObject && target.Kind() == reflect.Map:
		return d.assignMap(target, object)
	case isObject && target.Kind() == reflect.Struct:
		return d.fill(target, object)
	case isBool && target.Kind() == reflect.Bool:
		target.SetBool(truth)
	case isWhole && target.CanInt() && !target.OverflowInt(int64(whole)):
		target.SetInt(int64(whole))
	case isNumber && target.CanFloat():
		target.SetFloat(number)
	default:
		return mismatch(target, value)
	}
	return nil
}

func (d Decoder) assignText(target reflect.Value, value any) error {
	switch value.(type) {
	case nil, []any, map[string]any:
		return mismatch(target, value)
	}
	text, quoted := value.(string)
	if !quoted {
		text = condition.Show(value)
	}
	if parser, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return parser.UnmarshalText([]byte(text))
	}
	switch {
	case target.Type() == pathType && d.Path == nil:
		return errors.New("a path cannot be given here")
	case target.Type() == pathType && text != "":
		absolute, err := d.Path(text)
		if err != nil {
			return err
		}
		text = absolute
	case target.Type() == secretType && d.Secret != nil:
		d.Secret(text)
	}
	target.SetString(text)
	return nil
}

func (d Decoder) assignList(target reflect.Value, items []any) error {
	list := reflect.MakeSlice(target.Type(), len(items), len(items))
	for i, item := range items {
		if err := d.assign(list.Index(i), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	target.Set(list)
	return nil
}

func (d Decoder) assignMap(target reflect.Value, entries map[string]any) error {
	object := reflect.MakeMapWithSize(target.Type(), len(entries))
	for key, entry := range entries {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := d.assign(value, entry); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		object.SetMapIndex(reflect.ValueOf(key), value)
	}
	target.Set(object)
	return nil
}

func asFloat(value any) (float64, bool) {
	if whole, ok := value.(int); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok
}

func mismatch(target reflect.Value, value any) error {
	return fmt.Errorf("expected %s, got %s", kindOf(target.Type()), condition.Show(value))
}
