package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brewrun/brewrun/runner/crew"
)

// offerPrompts serves the crew's roles and ready prompts, for clients that have no kit.
func (s *server) offerPrompts() {
	for _, prompt := range crew.Prompts() {
		listed := &sdk.Prompt{Name: prompt.Name, Description: prompt.Description, Arguments: []*sdk.PromptArgument{{Name: "focus", Description: "What to look at first."}}}
		s.AddPrompt(listed, func(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			text := &sdk.TextContent{Text: prompt.About(request.Params.Arguments["focus"])}
			return &sdk.GetPromptResult{Description: prompt.Description, Messages: []*sdk.PromptMessage{{Role: "user", Content: text}}}, nil
		})
	}
}
