package gabp_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/brewrun/brewrun/cmd/brewrun/clitest"
	"github.com/brewrun/brewrun/engines/gabp/server"
)

type (
	reply = map[string]any
	cell  struct {
		X int `json:"x"`
		Z int `json:"z"`
	}
	readiness struct {
		Readiness     string `json:"readiness,omitempty"`
		PauseIfNeeded bool   `json:"pauseIfNeeded,omitempty"`
		TimeoutMs     int    `json:"timeoutMs,omitempty"`
	}
	saveName struct {
		SaveName string `json:"saveName"`
	}
	pawnID struct {
		PawnID string `json:"pawnId"`
	}
)

// colony stands in for RimBridgeServer, with the arguments and replies that its documents give.
type colony struct {
	sync.Mutex
	flaw, screenshot          string
	loaded, selected, drafted bool
	ticks                     int
	at, goal                  cell
	saves                     map[string]cell
}

func offer[In any](c *colony, bridge *server.Server, name string, run func(In) reply) {
	server.Handle(bridge, server.Tool{Name: "rimworld/" + name}, func(_ context.Context, in In) (reply, error) {
		c.Lock()
		defer c.Unlock()
		answer := run(in)
		answer["operation"] = reply{"Status": 2, "Success": true}
		return answer, nil
	})
}

func outcome(success bool, refusal string) reply {
	if !success {
		return reply{"success": false, "message": refusal}
	}
	return reply{"success": true}
}

func (c *colony) equip(bridge *server.Server) {
	offer(c, bridge, "start_debug_game_ready", func(readiness) reply {
		c.loaded, c.at, c.goal = true, cell{10, 20}, cell{10, 20}
		return reply{"success": true}
	})
	offer(c, bridge, "get_game_info", func(struct{}) reply {
		if !c.loaded {
			return reply{"status": "no_game"}
		}
		return reply{"status": "game_loaded", "ticksGame": c.ticks, "mapCount": 1}
	})
	offer(c, bridge, "list_colonists", func(struct {
		CurrentMapOnly bool `json:"currentMapOnly,omitempty"`
	}) reply {
		if !c.loaded {
			return outcome(false, "No game is currently loaded.")
		}
		dead := c.flaw == "death" && c.ticks > 0
		return reply{"success": true, "count": 1, "colonists": []reply{{"pawnId": "Thing_Human1", "name": "Zoë", "position": c.at, "drafted": c.drafted, "dead": dead}}}
	})
	offer(c, bridge, "select_pawn", func(pawn pawnID) reply {
		c.selected = pawn.PawnID == "Thing_Human1"
		return outcome(c.selected, "No such pawn.")
	})
	offer(c, bridge, "set_draft", func(order struct {
		pawnID
		Drafted bool `json:"drafted"`
	}) reply {
		c.drafted = order.Drafted
		return outcome(c.flaw != "refusal", "The pawn cannot be drafted.")
	})
	offer(c, bridge, "right_click_cell", func(goal cell) reply {
		if c.selected && c.drafted && c.flaw != "wall" {
			c.goal = goal
		}
		return reply{"success": true}
	})
	offer(c, bridge, "step_game_ticks", func(span struct {
		Ticks     int `json:"ticks"`
		TimeoutMs int `json:"timeoutMs,omitempty"`
	}) reply {
		if c.ticks += span.Ticks; c.at.X < c.goal.X {
			c.at.X++
		}
		return reply{"success": true, "status": "completed", "advancedTicks": span.Ticks, "endTicksGame": c.ticks}
	})
	offer(c, bridge, "take_screenshot", c.takeScreenshot)
	offer(c, bridge, "save_game", func(save saveName) reply {
		c.saves = map[string]cell{save.SaveName: c.at}
		return reply{"success": true, "saveName": save.SaveName, "exists": true}
	})
	offer(c, bridge, "load_game_ready", func(load struct {
		saveName
		readiness
	}) reply {
		at, exists := c.saves[load.SaveName]
		c.at, c.goal = at, at
		return outcome(exists, "No such save.")
	})
}

func (c *colony) takeScreenshot(struct{}) reply {
	frame, file := image.NewGray(image.Rect(0, 0, 32, 32)), bytes.Buffer{}
	frame.Set(c.at.X, c.at.Z, color.White)
	_ = png.Encode(&file, frame)
	_ = os.WriteFile(c.screenshot, file.Bytes(), 0o600)
	if yesterday := time.Now().Add(-24 * time.Hour); c.flaw == "stale" {
		_ = os.Chtimes(c.screenshot, yesterday, yesterday)
	}
	return reply{"success": true, "path": c.screenshot, "sizeBytes": file.Len()}
}

var _ = DescribeTable("the RimWorld campaign, on a stand-in", func(flaw, code, message string) {
	campaign, err := os.ReadFile(filepath.Join(clitest.Root(), "campaigns", "rimworld.hcl"))
	Expect(err).NotTo(HaveOccurred())
	game := &colony{flaw: flaw, screenshot: filepath.Join(GinkgoT().TempDir(), "shot.png")}
	const usualAddress = `"127.0.0.1:5174"`
	Expect(string(campaign)).To(ContainSubstring(usualAddress))
	folder := project(strings.Replace(string(campaign), usualAddress, `"`+standIn(game.equip)+`"`, 1))
	folder.Write("Player.log", "[RimBridge] Bridge token: "+standInToken+"\r\n")
	if flaw == "" {
		folder.Expect(0, "campaign.hcl")
		game.Lock()
		defer game.Unlock()
		Expect(game.ticks).To(Equal(90))
		return
	}
	folder.Expect(1, "campaign.hcl")
	Expect(folder.Report().Scenarios[0]).To(failWith(code, message))
},
	Entry("walks, captures and loads", "", "", ""),
	Entry("fails on a refusal that comes as a result", "refusal", "rejected", "cannot be drafted"),
	Entry("fails on a colonist who never arrives", "wall", "repeat-limit", "still false"),
	Entry("fails on an old screenshot", "stale", "stale-frame", ""),
	Entry("fails on a death", "death", "invariant-broken", "nobody dies"),
)
