package unity_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/brewrun/brewrun/engines/unity/bridge"
)

type args = map[string]any

var _ = Describe("the package's verbs", Ordered, ContinueOnFailure, func() {
	var host editor
	BeforeAll(func() { host = startEditor(nil) })
	refusal := func(verb string, given args) error { return host.Client().Act(patience(), verb, given, nil) }

	It("keeps its token from other users", func() {
		if runtime.GOOS == "windows" {
			Skip("Windows has no mode bits")
		}
		Expect(must(os.Stat(host.folder.Path("Library/Brewrun"))).Mode().Perm()).To(BeEquivalentTo(0o700))
	})

	It("reads a chunked body", func() {
		request := must(http.NewRequestWithContext(patience(), http.MethodPost, host.URL, io.MultiReader(strings.NewReader(`{"comm`), strings.NewReader(`and":"ping"}`))))
		request.Header.Set("Authorization", "Bearer "+host.Token)
		Expect(must(bridge.Send(request)).Body).To(MatchJSON(`{"ok": true, "data": {"pong": true}}`))
	})

	It("edits a scene, and will not drop the edits", func() {
		Expect(host.ask("gameobject.create", args{"path": "Props/Shelf/Jar"})).To(Equal(args{"path": "Props/Shelf/Jar"}))
		Expect(host.ask("gameobject.rename", args{"path": "Props/Shelf/Jar", "name": "Jug"})).To(Equal(args{"path": "Props/Shelf/Jug"}))
		Expect(host.ask("gameobject.reparent", args{"path": "Props/Shelf/Jug"})).To(Equal(args{"path": "Jug"}))
		Expect(refusal("gameobject.reparent", args{"path": "Props", "parentPath": "Props/Shelf"})).To(MatchError(ContainSubstring("inside")))
		host.ask("gameobject.setActive", args{"path": "Jug", "active": false})
		host.ask("component.add", args{"path": "Jug", "type": "Inventory"})
		host.ask("component.callMethod", args{"path": "Jug", "type": "Inventory", "method": "Add", "args": []string{"Ale"}})
		Expect(host.ask("component.getProperty", args{"path": "Jug", "type": "Cellar.Inventory", "member": "items"})).To(HaveKeyWithValue("value", ConsistOf("Ale")))
		Expect(host.ask("gameobject.get", args{"path": "Jug"})).To(And(HaveKeyWithValue("active", false), HaveKeyWithValue("components", ConsistOf("Transform", "Inventory"))))
		Expect(host.ask("debug.dumpComponent", args{"type": "Inventory", "index": 1, "fields": []string{"Alive"}})).
			To(And(HaveKeyWithValue("instanceCount", 2.0), HaveKeyWithValue("gameObject", "Jug"), HaveKeyWithValue("fields", args{"Alive": true})))
		Expect(refusal("scene.open", args{"path": "Assets/Cellar.unity"})).To(MatchError(ContainSubstring("unsaved changes")))
		Expect(refusal("scene.save", args{"path": "Assets/../x.unity"})).To(MatchError(ContainSubstring("path must be")))
		Expect(host.ask("scene.save", nil)).To(HaveKeyWithValue("saved", true))
		Expect(host.ask("scene.open", args{"path": "Assets/Cellar.unity"})).To(HaveKeyWithValue("scene", "Cellar"))
	})

	It("walks, aims and reports as Gamebrew's clients expect", func() {
		host.ask("editor.setPlayMode", args{"playing": true, "wait": false})
		Eventually(func() (mode args, err error) {
			return mode, host.Client().Read(patience(), "editor.getPlayMode", nil, &mode)
		}).Should(HaveKeyWithValue("isPlaying", true))
		Expect(host.ask("playtest.clear", nil)).To(Equal(args{"runId": 1.0}))
		Expect(host.ask("play.aimAt", args{"x": -5, "y": 1.6, "z": -8})).To(HaveKeyWithValue("yaw", BeNumerically("~", 270, 0.1)))
		Expect(host.ask("perceive.locate", args{"path": "Props/Chest"})).To(And(HaveKeyWithValue("behindCamera", true), HaveKeyWithValue("onScreen", false)))
		Expect(host.ask("play.moveTo", args{"target": "Props/Spikes", "durationMs": 9000})).To(HaveKeyWithValue("remaining", BeNumerically("<=", 0.6)))
		Expect(host.ask("play.navTo.status", nil)).To(HaveKeyWithValue("idle", true))
		Expect(host.ask("play.navTo", args{"target": "Props/Crate[1]", "paced": true})).To(HaveKeyWithValue("started", true))
		Eventually(host.ask).WithArguments("play.navTo.status", args{}).Should(HaveKeyWithValue("arrived", true))
		Expect(host.ask("play.viewObject", args{"target": "Props/Chest"})).To(HaveKeyWithValue("arrived", true))
		Expect(host.folder.Path("Logs/view-Props-Chest.png")).To(BeARegularFile())
		Expect(host.ask("perceive.locate", args{"path": "Props/Chest"})).To(HaveKeyWithValue("viewportX", BeNumerically("~", 0.5, 0.01)))
		Expect(host.ask("editor.getPlaytestReport", nil)).To(HaveKeyWithValue("actions", HaveLen(4)))
	})

	It("holds several keys, and moves the mouse over frames", func() {
		host.ask("play.sendKey", args{"key": "w", "action": "down"})
		host.ask("play.holdKey", args{"key": "d", "durationMs": 100})
		host.ask("play.mouseLook", args{"dx": 2, "frames": 5})
		host.ask("play.mouseButton", args{"button": "right"})
		Expect(host.ask("debug.dumpComponent", args{"type": "Habits"})["fields"]).To(And(
			HaveKeyWithValue("Pressed", []any{"W", "W+D", "W"}), HaveKeyWithValue("Turned", 10.0), HaveKeyWithValue("Clicks", 2.0)))
	})

	DescribeTable("writes a capture nowhere but below Logs", func(path string) {
		Expect(refusal("editor.captureGameView", args{"path": path})).To(MatchError(ContainSubstring("below Logs/")))
	}, Entry(nil, "Assets/Icon.png"), Entry(nil, "Logs/../Assets/Icon.png"), Entry(nil, "Logs/notes.txt"), Entry(nil, "Logs2/a.png"))

	It("drops queued work whose caller has gone", func() {
		frozen := make(chan error)
		go func() { frozen <- host.Client().Act(context.Background(), "mishap.freeze", nil, nil) }()
		Eventually(host.output).Should(gbytes.Say("frozen"))
		conn := must(net.Dial("tcp", strings.Trim(strings.TrimPrefix(host.URL, "http:"), "/")))
		defer conn.Close()
		body := `{"command":"cellar.give","args":{"item":"Late"}}`
		must(fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", host.Token, len(body), body))
		Expect(conn.(*net.TCPConn).CloseWrite()).To(Succeed())
		Expect(io.ReadAll(conn)).To(BeEmpty())
		host.folder.Write("thaw", "")
		Eventually(frozen).Should(Receive(Succeed()))
		Expect(host.ask("cellar.give", args{"item": "Prompt"})).To(HaveKeyWithValue("items", ConsistOf("Prompt")))
	})

	It("stops by its verb or its menu", func() {
		Expect(refusal("editor.executeMenuItem", args{"path": "Tools/None"})).To(MatchError(ContainSubstring("not found")))
		Expect(host.ask("editor.executeMenuItem", args{"path": "Tools/brewrun/Start Bridge"})).To(HaveKeyWithValue("executed", true))
		Expect(host.ask("editor.stopBridge", nil)).To(HaveKeyWithValue("isRunning", false))
		Eventually(func() error { return host.Client().Once(patience(), "ping", nil, nil) }).Should(BeAssignableToTypeOf(&bridge.Break{}))
	})
})
