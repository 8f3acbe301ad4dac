package shape_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
)

func TestShape(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "gabp shapes")
}

type object = map[string]any

func decode(data []byte) (value object) {
	GinkgoHelper()
	Expect(json.Unmarshal(data, &value)).To(Succeed())
	return value
}

func read(pattern string) map[string]object {
	GinkgoHelper()
	paths, _ := filepath.Glob(filepath.Join(clitest.Data("gabp"), pattern))
	files := map[string]object{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		files[filepath.Base(path)] = decode(data)
	}
	return files
}

// published compiles the specification's schemas by file name, as draft 7 and with formats on.
func published() map[string]*jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.AssertFormat()
	documents := read("SCHEMA/1.0/*/*.json")
	maps.Copy(documents, read("SCHEMA/1.0/*.json"))
	for _, document := range documents {
		delete(document, "$schema")
		Expect(compiler.AddResource(document["$id"].(string), document)).To(Succeed())
	}
	schemas := map[string]*jsonschema.Schema{}
	for name, document := range documents {
		schemas[name] = compiler.MustCompile(document["$id"].(string))
	}
	return schemas
}

// mutate calls try with each key removed, with each value replaced, and with a key added to each object.
func mutate(node any, try func()) {
	wrongs := []any{nil, "", "Not A Name", -1.0, 0.0, 1.5, true, []any{}, []any{"a/b", "a/b"}, object{}}
	switch node := node.(type) {
	case []any:
		for _, element := range node {
			mutate(element, try)
		}
	case object:
		node["surplus"] = 1.0
		try()
		delete(node, "surplus")
		for _, key := range slices.Sorted(maps.Keys(node)) {
			kept := node[key]
			delete(node, key)
			try()
			for _, wrong := range wrongs {
				node[key] = wrong
				try()
			}
			node[key] = kept
			mutate(kept, try)
		}
	}
}

// samples have every optional field that the published examples leave out.
var samples = map[string]string{
	"session.welcome.response.json": `{"result":{"agentId":"a","app":{"name":"n","version":"1"},"schemaVersion":"1.1.0","serverInfo":{"name":"n","version":"1","author":"a"},
		"capabilities":{"methods":["a/b"],"events":["e"],"resources":["gabp://a/b"],"extensions":{"x":{}},"limits":{"maxMessageSize":1024,"maxConcurrentRequests":1,"requestTimeout":1}}}}`,
	"tools.list.response.json":        `{"result":{"tools":[{"name":"a/b","title":"t","description":"d","inputSchema":{},"outputSchema":{},"tags":["t"],"deprecated":true,"version":"1"}]}}`,
	"resources.list.response.json":    `{"result":{"resources":[{"uri":"gabp://a/b","name":"n","description":"d","mimeType":"m","size":1}]}}`,
	"resources.read.response.json":    `{"result":{"content":"","mimeType":"m","encoding":"base64"}}`,
	"state.set.response.json":         `{"result":{"applied":{},"errors":[{"field":"f","message":"m","code":"c"}]}}`,
	"resources.list.request.json":     `{"params":{"pattern":"*","namespace":"game"}}`,
	"resources.read.request.json":     `{"params":{"uri":"gabp://a/b"}}`,
	"tools.list.request.json":         `{"params":{"filter":{"tags":["t"],"namePattern":"*"}}}`,
	"events.unsubscribe.request.json": `{"params":{"channels":["c"]}}`,
}

func methodOf(schema string) string {
	words := strings.Split(strings.Replace(schema, "welcome", "hello", 1), ".")
	return words[0] + "/" + words[1]
}

var _ = Describe("our own shapes", func() {
	It("judge the 17 published vectors", func() {
		valid, invalid := read("CONFORMANCE/1.0/valid/*.json"), read("CONFORMANCE/1.0/invalid/*.json")
		Expect(len(valid) + len(invalid)).To(Equal(17))
		for name, vector := range valid {
			Expect(shape.Message(vector, "")).To(Succeed(), name)
		}
		for name, vector := range invalid {
			Expect(shape.Message(vector, "")).NotTo(Succeed(), name)
		}
	})

	It("agree with the published schema of every method, on the examples and all their mutations", func() {
		schemas := published()
		messages := slices.Collect(maps.Values(read("EXAMPLES/1.0/*/*.json")))
		for name, sample := range samples {
			message := decode([]byte(sample))
			maps.Copy(message, object{"v": "gabp/1", "id": "3f0c1d52-8a41-4c7e-9b55-0d2f6a7e1c90", "type": "response"})
			if message["params"] != nil {
				message["type"], message["method"] = "request", methodOf(name)
			}
			messages = append(messages, message)
		}
		for name, schema := range schemas {
			if !strings.HasSuffix(name, ".request.json") && !strings.HasSuffix(name, ".response.json") && name != "event.message.json" {
				continue
			}
			fitting := slices.DeleteFunc(slices.Clone(messages), func(message object) bool { return schema.Validate(message) != nil })
			Expect(fitting).NotTo(BeEmpty(), name)
			for _, message := range fitting {
				mutate(message, func() {
					theirs := schema.Validate(message)
					if channel, _ := message["channel"].(string); theirs == nil && strings.HasPrefix(channel, "attention/") {
						theirs = schemas["attention.payload.schema.json"].Validate(message["payload"])
					}
					if ours := shape.Message(message, methodOf(name)); (ours == nil) != (theirs == nil) {
						text, _ := json.Marshal(message)
						Expect(ours).To(Equal(theirs), "%s on %s", name, text)
					}
				})
			}
		}
	})
})
