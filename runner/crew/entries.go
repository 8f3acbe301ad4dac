package crew

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
)

// jsonEntry is one value in a client's settings, which may have comments. The rest of the file stays as it was written.
type jsonEntry struct {
	path  string
	keys  []string
	value any
}

func (e jsonEntry) place() (file, entry string) { return e.path, strings.Join(e.keys, ".") }

func (e jsonEntry) key() string { return e.path + "#/" + strings.Join(e.keys, "/") }

func (e jsonEntry) canonical() string {
	data, _ := json.Marshal(e.value)
	return string(data)
}

func (e jsonEntry) revise(text string, _ bool, record *manifest) (State, string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	document, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", "", fmt.Errorf("it is not valid JSON: %w", err)
	}
	at := &document
	for depth, key := range e.keys {
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			return "", "", errors.New("it has something other than an object where this entry belongs")
		}
		if at = at.Find("/" + key); at == nil {
			addMember(object, e.keys[depth:], e.value, depth+1)
			return Missing, document.String(), nil
		}
	}
	found := at.Clone()
	found.BeforeExtra, found.AfterExtra = nil, nil
	// A comment inside the entry is an edit too, and fails to decode.
	var plain any
	_ = json.Unmarshal(found.Pack(), &plain)
	state := stateOf(jsonEntry{value: plain}.canonical(), record.Entries[e.key()], e.canonical())
	at.Value = indented(e.value, len(e.keys))
	return state, document.String(), nil
}

// addMember puts the new member first, which disturbs no comment or comma of the others.
func addMember(object *hujson.Object, keys []string, value any, depth int) {
	for i := len(keys) - 1; i > 0; i-- {
		value = map[string]any{keys[i]: value}
	}
	if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
		object.AfterExtra = hujson.Extra("\n" + strings.Repeat("  ", depth-1))
	}
	object.Members = append([]hujson.ObjectMember{{
		Name:  hujson.Value{BeforeExtra: hujson.Extra("\n" + strings.Repeat("  ", depth)), Value: hujson.String(keys[0])},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: indented(value, depth)},
	}}, object.Members...)
}

func indented(value any, depth int) hujson.ValueTrimmed {
	data, _ := json.MarshalIndent(value, strings.Repeat("  ", depth), "  ")
	parsed, _ := hujson.Parse(data)
	return parsed.Value
}

// tomlTable is one table in a client's settings, between a stamp and a closing comment.
type tomlTable struct {
	path  string
	keys  []string
	value map[string]any
}

const tableEnds = "# end of brewrun-kit\n"

func (t tomlTable) place() (file, entry string) { return t.path, strings.Join(t.keys, ".") }

func (t tomlTable) revise(text string, _ bool, _ *manifest) (State, string, error) {
	known, err := toml.Decode(text, new(map[string]any))
	if err != nil {
		return "", "", fmt.Errorf("it is not valid TOML: %w", err)
	}
	body, _ := toml.Marshal(t.value)
	table := "[" + strings.Join(t.keys, ".") + "]\n" + string(body)
	block := stampComment(table) + table + tableEnds
	if stamp := stampLine.FindString(text); stamp != "" && known.IsDefined(t.keys...) {
		before, rest, _ := strings.Cut(text, stamp)
		found, after, _ := strings.Cut(rest, tableEnds)
		return stateOf(found, stamp, table), before + block + after, nil
	}
	revised := strings.TrimPrefix(text+"\n"+block, "\n")
	if after, clash := toml.Decode(revised, new(map[string]any)); clash != nil || known.IsDefined(t.keys...) || !after.IsDefined(t.keys...) {
		return Foreign, "", nil
	}
	return Missing, revised, nil
}
