package sandbox

import "testing"

// FuzzSnapshot holds that a game which has loaded can be played on.
func FuzzSnapshot(f *testing.F) {
	f.Add(`{"At":{"X":4,"Y":0,"Z":13},"Yaw":90,"Inventory":["Key"]}`)
	f.Add(`{"At":{"X":1.01,"Z":1.01},"Seed":-1,"Talking":true,"Inventory":null}`)
	g := &game{grids: map[obstacles]*grid{}}
	f.Fuzz(func(t *testing.T, snapshot string) {
		if g.load(saved{snapshot}) != nil {
			return
		}
		g.state()
		_, _ = g.reachable(struct{}{})
		again, err := g.save(struct{}{})
		if err != nil || g.view().Location == "" || g.load(again) != nil {
			t.Fatalf("%s loaded into no game", snapshot)
		}
	})
}
