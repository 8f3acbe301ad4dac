package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/runner/host"
	"github.com/brewrun/brewrun/runner/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var flags hostFlags
	var identity host.Identity
	var join bool
	cmd := &cobra.Command{
		Use:   "mcp [CAMPAIGN|STORY.html]",
		Short: "Serve the steps to one agent over MCP, on stdio or HTTP",
		Example: "  brewrun mcp campaign.hcl --role playtest\n" +
			"  brewrun mcp --join --name scout     play on the host that `brewrun serve` runs",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if identity.Role, identity.Connected = flags.role, true; identity.Name == "" && (join || identity.Seat == "") {
				identity.Name = fmt.Sprintf("agent %d", os.Getpid())
			}
			if join {
				return a.relay(cmd, paths, identity)
			}
			h, err := a.openHost(cmd, paths, flags, false)
			if err != nil {
				return err
			}
			defer func() { err = a.closeHost(h, err) }()
			agent, err := h.Join(identity)
			if err != nil {
				return err
			}
			defer agent.Leave()
			if cmd.Flags().Changed("http") {
				return a.listen(cmd, h, flags.http, agent)
			}
			return mcp.ServeStreams(cmd.Context(), agent, version(), a.stdin, a.stdout)
		},
	}
	flags.register(cmd, "agent")
	registerIdentity(cmd, &identity)
	cmd.Flags().StringVar(&flags.http, "http", "", "serve streamable HTTP on the loopback `ADDR`, such as 127.0.0.1:8790")
	cmd.Flags().BoolVar(&join, "join", false, "play on the shared host that serves this folder, or CAMPAIGN's")
	for _, own := range []string{"http", "live", "out", "workers", "headed", "var", "var-file", "profile"} {
		cmd.MarkFlagsMutuallyExclusive("join", own)
	}
	return cmd
}

func registerIdentity(cmd *cobra.Command, identity *host.Identity) {
	cmd.Flags().StringVar(&identity.Name, "name", "", "appear in queues and journals as `NAME`")
	cmd.Flags().StringVar(&identity.Seat, "seat", "", "see and play only this `SEAT` of a game with several")
}

// relay serves a shared host over stdio. Its connection frees the game as soon as this process is gone.
func (a *app) relay(cmd *cobra.Command, paths []string, identity host.Identity) error {
	client, err := findHost(paths, identity)
	if err == nil {
		err = client.Connect(cmd.Context())
	}
	if err != nil {
		return err
	}
	return mcp.ServeStreams(cmd.Context(), client, version(), a.stdin, a.stdout)
}
