package unity

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type sceneObject struct {
	Name     string        `json:"name"`
	Children []sceneObject `json:"children"`
}

// hierarchy is the active scene, as Gamebrew lists it.
type hierarchy struct {
	Scene string        `json:"scene"`
	Roots []sceneObject `json:"roots"`
}

// latestHierarchy lets the readings of one moment share a listing, which is long.
type latestHierarchy struct {
	sync.Mutex
	hierarchy
	at time.Time
}

// listScene takes the latest listing if it is younger than age.
func (s *Session) listScene(ctx context.Context, age time.Duration) (listed hierarchy, err error) {
	s.latest.Lock()
	defer s.latest.Unlock()
	if time.Since(s.latest.at) < age {
		return s.latest.hierarchy, nil
	}
	if err = s.Client.Read(ctx, "scene.getHierarchy", nil, &listed); err == nil {
		s.latest.hierarchy, s.latest.at = listed, time.Now()
	}
	return listed, err
}

// unambiguous refuses a path that fits several objects, of which Gamebrew would take the first.
func (s *Session) unambiguous(ctx context.Context, path string) error {
	if !s.stock() || path == "" {
		return nil
	}
	listed, err := s.listScene(ctx, 250*time.Millisecond)
	if count := fitting(listed.Roots, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })); count > 1 {
		return engines.Errorf(engines.CodeAmbiguousTarget, "%d objects fit %s", count, path).WithHint("Rename one, or install brewrun's Unity package, where Crate[1] picks one.")
	}
	return err
}

func fitting(siblings []sceneObject, names []string) (count int) {
	if len(names) == 0 {
		return 1
	}
	for _, object := range siblings {
		if object.Name == names[0] {
			count += fitting(object.Children, names[1:])
		}
	}
	return count
}
