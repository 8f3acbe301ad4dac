package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// longestText is how many characters of a view's text one answer holds, so that its choices fit as well.
const longestText = 5000

// View describes what the player sees. Text that the reader had before is left out.
func View(view engines.View, before *engines.View) string {
	start := 0
	if before != nil && before.Location == view.Location && before.Text != "" && strings.HasPrefix(view.Text, before.Text) {
		if view.Text == before.Text {
			return layOut(view, "(same text)")
		}
		start, view.Text = len([]rune(before.Text)), view.Text[len(before.Text):]
		return layOut(view, "(same text, then:)\n"+page(view.Text, start, 0))
	}
	return layOut(view, page(view.Text, start, 0))
}

func observation(call steps.Call, seen steps.Observation) string {
	if seen.Unchanged {
		return layOut(seen.View, "(same text)")
	}
	if seen.Offset > 0 && call.Given["offset"] == nil {
		return layOut(seen.View, "(same text, then:)\n"+page(seen.Text, seen.Offset, seen.NextOffset))
	}
	return layOut(seen.View, page(seen.Text, seen.Offset, seen.NextOffset))
}

// page cuts text that starts at the character start. next is where it was already cut, if it was.
func page(text string, start, next int) string {
	if runes := []rune(text); len(runes) > longestText {
		text, next = string(runes[:longestText]), start+longestText
	}
	if next > 0 {
		return fmt.Sprintf("%s\n[The text goes on: observe with offset %d.]", text, next)
	}
	return strings.TrimSpace(text)
}

func layOut(view engines.View, text string) string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+value)
		}
	}
	place := view.Location
	if view.Position != nil {
		place = strings.TrimSpace(place + " at " + view.Position.String())
	}
	add("Location: ", place)
	add("", text)
	add("Status: ", strings.Join(strings.Fields(view.Status), " "))
	if view.Dialog != nil {
		add("Dialog: ", cmp.Or(strings.TrimSpace(view.Dialog.Title+"\n"+view.Dialog.Text), "(no text)"))
	}
	for _, input := range view.Inputs {
		add("Input ", describeInput(input))
	}
	// A player does not see a hidden link, and its label may give the story away.
	view.Choices = slices.DeleteFunc(slices.Clone(view.Choices), func(choice engines.Choice) bool { return choice.Unavailable == "it is hidden" })
	if len(view.Choices) == 0 {
		return strings.Join(append(lines, "No choices."), "\n")
	}
	lines = append(lines, "Choices:")
	labels := map[string]int{}
	for _, choice := range view.Choices {
		labels[choice.Label]++
	}
	for _, choice := range view.Choices {
		lines = append(lines, describeChoice(choice, labels[choice.Label] > 1))
	}
	return strings.Join(lines, "\n")
}

// A target gives away where a choice leads, so it is shown only where the label does not tell choices apart.
func describeChoice(choice engines.Choice, repeated bool) string {
	text := fmt.Sprintf("%d. %s", choice.Number, cmp.Or(line(choice.Label), "(no label)"))
	if choice.Target != "" && (repeated || choice.Label == "") {
		text += " (target: " + line(choice.Target) + ")"
	}
	if choice.Unavailable != "" {
		text += " (unavailable: " + line(choice.Unavailable) + ")"
	}
	if len(choice.Arguments) > 0 {
		text += " args: " + JSON(choice.Arguments)
	}
	return text
}

func describeInput(input engines.Input) string {
	text := fmt.Sprintf("%d (%s) %s = %s", input.Number, input.Kind, JSON(cmp.Or(input.Label, input.Name)), JSON(input.Value))
	if len(input.Options) > 0 {
		text += ", options " + JSON(input.Options)
	}
	return text
}
