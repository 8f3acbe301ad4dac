package condition_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

func TestConditions(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "conditions")
}

func game() map[string]any {
	values, err := engines.DecodeJSON([]byte(`{"state": {"gold": 3.0, "name": "Zoë", "pet": null, "big": 9007199254740993,
		"bag": [{"id": "key", "uses": 2}, {"id": "lamp", "uses": 0.5}], "player": {"hp": 7}}}`))
	if err != nil {
		panic(err)
	}
	return values.(map[string]any)
}

func compiled(source string) *condition.Condition {
	GinkgoHelper()
	asked, err := condition.Compile(source)
	Expect(err).NotTo(HaveOccurred())
	return asked
}

var _ = DescribeTable("a condition's answer",
	func(source string, answer bool) { Expect(compiled(source).Eval(game())).To(Equal(answer)) },
	Entry(nil, "state.gold == 3", true),
	Entry(nil, "state.gold >= 5", false),
	Entry(nil, "state.gold % 2 == 1", true),
	Entry(nil, "state.big == 9007199254740992", false),
	Entry(nil, "state['name'] contains 'ë'", true),
	Entry(nil, "state.bag[-1].id == 'lamp'", true),
	Entry(nil, "any(state.bag, .id == 'key' && .uses > 1)", true),
	Entry(nil, "map(state.bag, .id)[0] == 'key'", true),
	Entry(nil, "split(state.name, 'o')[0] == 'Z'", true),
	Entry(nil, "let hp = state.player.hp; hp > state.gold", true),
	Entry(nil, "state.gold + 1 in [3, 4] && {a: 1}.a == 1 && sum(state.bag, .uses + 1) == 4.5", true),
	Entry(nil, "state.pet == nil", true),
	Entry(nil, "'glod' in state", false),
	Entry(nil, "state?.glod == nil", true),
	Entry(nil, "state.horse?.name.first == nil", true),
	Entry(nil, "state.pet?.name == nil", true),
	Entry(nil, "(state.horse.legs ?? 4) == 4", true),
	Entry(nil, "(state.gold ?? 9) == 3", true),
)

func doubled(expression string) string {
	source := "let v0 = repeat('x', 99999); "
	for i := range 60 {
		source += fmt.Sprintf("let v%d = %s; ", i+1, strings.ReplaceAll(expression, "V", fmt.Sprint("v", i)))
	}
	return source + "v60 == nil"
}

var _ = DescribeTable("a condition with no answer",
	func(source string, code engines.Code, words ...string) {
		_, err := compiled(source).Eval(game())
		failure, ok := errors.AsType[*engines.Error](err)
		Expect(ok).To(BeTrue())
		Expect(failure.Code).To(Equal(code))
		for _, word := range words {
			Expect(failure.Message + " " + failure.Hint).To(ContainSubstring(word))
		}
	},
	Entry(nil, "state.glod != 5", engines.CodeUnknownField, `state has no field "glod"`, `Did you mean "gold"?`),
	Entry(nil, "!(state.player.mana > 0)", engines.CodeUnknownField, "state.player has no field", "It has: hp"),
	Entry(nil, "none(state.bag, .idd == 'x')", engines.CodeUnknownField, `"idd"`),
	Entry(nil, "let p = state.player; p.hpp != 0", engines.CodeUnknownField, `p has no field "hpp"`),
	Entry(nil, "state?.player.hpp != 0", engines.CodeUnknownField, `"hpp"`),
	Entry(nil, "(state.horse ?? state.glod) != 0", engines.CodeUnknownField, `"glod"`),
	Entry(nil, "state.bag[2] != nil", engines.CodeUnknownField, "has 2 items"),
	Entry(nil, "state.bag.length != 0", engines.CodeUnknownField, "len(state.bag)"),
	Entry(nil, "state.pet.name != 'Rex'", engines.CodeUnknownField, "state.pet is nil"),
	Entry(nil, "state.gold", engines.CodeCondition, "not true or false"),
	Entry(nil, "state.name > 1", engines.CodeCondition, `state.name ("Zoë") > 1`),
	Entry(nil, "all(1..9999, len(1..9999) > 0)", engines.CodeCondition, "memory budget"),
	Entry(nil, "let r = 1..9999; all(r, all(r, all(r, # > 0)))", engines.CodeLimit, "loop 2,000,000 times"),
	Entry("doubled text", doubled("V + V"), engines.CodeCondition, "memory budget"),
	Entry("doubled lists", doubled("[V, V]"), engines.CodeLimit, "64 MiB"),
	Entry("doubled objects", doubled("{a: V, b: V}"), engines.CodeLimit, "64 MiB"),
	Entry(nil, "len(reduce(1..99, [#acc, #acc], 'x')) > 0", engines.CodeLimit, "64 MiB"),
)

var _ = DescribeTable("a condition that does not compile",
	func(source string, offset int, words string) {
		_, err := condition.Compile(source)
		syntax, ok := errors.AsType[*condition.SyntaxError](err)
		Expect(ok).To(BeTrue())
		Expect(syntax.Message).To(ContainSubstring(words))
		Expect(syntax.Offset).To(Equal(offset))
	},
	Entry(nil, " ", 0, "empty"),
	Entry(nil, "state.gold = 3", 11, `write "=="`),
	Entry(nil, "1 < stat.gold", 4, `Did you mean "state"?`),
	Entry(nil, "$gold > 1", 0, "state.gold"),
	Entry(nil, "state.pet == null", 13, "Write nil"),
	Entry(nil, "lenn(state.bag) > 1", 0, `Did you mean "len"?`),
	Entry(nil, "state.name.includes('x')", 11, "no methods"),
	Entry(nil, "1 + 2", 0, "expected bool"),
	Entry("too long", strings.Repeat("(", condition.MaxLength+1), 0, "longer than"),
)

var _ = DescribeTable("explaining",
	func(source, explained string) { Expect(compiled(source).Explain(game())).To(Equal(explained)) },
	Entry(nil, "state.gold >= 5", "state.gold (3) >= 5"),
	Entry(nil, "len(state.bag) > 2 && state.name == 'Al'", `len(state.bag) (2) > 2 && state.name ("Zoë") == "Al"`),
	Entry(nil, "(state.horse ?? 0) > 1", "(state.horse ?? 0) (0) > 1"),
	Entry(nil, "all(keys(state.player), # == 'x')", `all(keys(state.player) (["hp"]), # == "x")`),
)

var _ = It("knows which state it reads", func() {
	Expect(compiled("state.a.b > state['c'] + state.a.d").StateKeys()).To(Equal([]string{"a", "c"}))
	Expect(compiled("state.a > 0 && 'b' in state").StateKeys()).To(BeNil())
	Expect(compiled("result.a == var.b").Live()).To(BeFalse())
})

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"state?.a.b[0] ?? 1 > 2", "any(state.bag, .id == 'key')", "let x = state; x?.[1:2] != nil"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if asked, err := condition.Compile(source); err == nil {
			if _, err := asked.Eval(game()); err == nil && asked.Explain(game()) == "" {
				t.Errorf("%q has no explanation", source)
			}
		}
	})
}
