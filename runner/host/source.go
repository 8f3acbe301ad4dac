package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// edition is the campaign as it stands.
type edition struct {
	// campaign is the last good one, or nil on a host that has none.
	campaign *hcl.Campaign
	games    []*hcl.Game
	// problems are why the files on disk are not in use.
	problems hcl.Diagnostics
	// number rises with every edit.
	number int
}

// source follows the campaign's files. Looking at them before each call is cheap, and misses no edit.
type source struct {
	options *Options

	mu      sync.Mutex
	edition edition
	watched []string
	stamp   string
	// roles are in use, so an edit may neither remove them nor change their seats.
	roles []*hcl.Lease
}

func isStory(path string) bool {
	return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path)))
}

func (s *source) load() hcl.Diagnostics {
	var campaign *hcl.Campaign
	var diags hcl.Diagnostics
	before, stamp := s.watched, stampOf(s.watched)
	switch path := s.options.Path; {
	case path == "":
		return nil
	case isStory(path):
		campaign, diags = s.options.Story(path, s.options.Load)
	default:
		var campaigns []*hcl.Campaign
		campaigns, diags = hcl.Load([]string{path}, s.options.Load)
		campaign = campaigns[0]
		s.watched = slices.Concat(campaign.Files, campaign.Folders, s.options.Load.VarFiles)
	}
	// A stamp from before the reading also catches an edit made during it.
	if s.stamp = stamp; !slices.Equal(before, s.watched) {
		s.stamp = stampOf(s.watched)
	}
	if len(diags) == 0 {
		diags = s.unusable(campaign)
	}
	if s.edition.problems = diags; len(diags) == 0 {
		s.edition.campaign, s.edition.games = campaign, campaign.Games
	}
	return diags
}

func (s *source) unusable(campaign *hcl.Campaign) (diags hcl.Diagnostics) {
	if len(campaign.Games) == 0 {
		diags = append(diags, hcl.Diagnostic{Summary: "No game", Detail: `The campaign has no game. Declare one: game "NAME" { engine = … }.`})
	}
	for _, role := range s.roles {
		if edited := campaign.Lease(role.Name); edited == nil || edited.Seat != role.Seat {
			diags = append(diags, hcl.Diagnostic{Summary: "Role in use", Detail: fmt.Sprintf("An agent plays under the lease %q, so it cannot be removed or change its seat.", role.Name)})
		}
	}
	return diags
}

func stampOf(paths []string) string {
	var stamp strings.Builder
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			stamp.WriteString("missing\n")
		case info.IsDir():
			files, _ := hcl.FilesIn(path)
			fmt.Fprintln(&stamp, files)
		default:
			fmt.Fprintln(&stamp, info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp.String()
}

func (s *source) current() edition {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stampOf(s.watched) != s.stamp {
		s.edition.number++
		s.load()
	}
	return s.edition
}

// files lists the files and folders that the campaign is read from.
func (s *source) files() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if good := s.edition.campaign; good != nil && !isStory(s.options.Path) {
		return slices.Concat(s.watched, good.Files, good.Folders)
	}
	return nil
}

// useRole checks that the campaign has the role, and keeps it there.
func (s *source) useRole(name string) (*hcl.Lease, *engines.Error) {
	s.current()
	s.mu.Lock()
	defer s.mu.Unlock()
	var declared []string
	if campaign := s.edition.campaign; campaign != nil {
		declared = hcl.Names(campaign.Leases)
	}
	if !slices.Contains(declared, name) {
		return nil, engines.Errorf(engines.CodeBadArguments, "there is no role %q", name).
			WithHint("A role is a lease block of the campaign. %s", steps.Suggest(name, declared))
	}
	role := s.edition.campaign.Lease(name)
	if !slices.Contains(hcl.Names(s.roles), name) {
		s.roles = append(s.roles, role)
	}
	return role, nil
}

// addStory makes a game of a story, on a host with no campaign.
func (s *source) addStory(path string) (*hcl.Game, *engines.Error) {
	if !isStory(path) {
		return nil, engines.Errorf(engines.CodeBadArguments, "%s is not a story's .html file", filepath.Base(path))
	}
	campaign, diags := s.options.Story(path, s.options.Load)
	if len(diags) > 0 {
		return nil, engines.Errorf(engines.CodeBadArguments, "%s", diags[0].Detail)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	game := campaign.Games[0]
	if folder := filepath.Base(filepath.Dir(path)); game.Name == "index" {
		game.Name = reporters.Slug(folder)
	}
	switch known := s.edition.game(game.Name); {
	case known == nil:
		s.edition.games = append(slices.Clip(s.edition.games), game)
	case known.Campaign.Path != campaign.Path:
		return nil, engines.Errorf(engines.CodeBadArguments, "another story is already called %q", game.Name).WithHint("Declare both in a campaign.")
	default:
		game = known
	}
	return game, nil
}

func (e edition) game(name string) *hcl.Game { return (&hcl.Campaign{Games: e.games}).Game(name) }

// setup settles a game's settings. The host's own profile stands where none is asked for.
func (h *Host) setup(game *hcl.Game, profile string, inputs map[string]any) (*hcl.Setup, *engines.Error) {
	if preferred := h.options.Load.Profile; slices.Contains(hcl.Names(game.Profiles), preferred) {
		profile = cmp.Or(profile, preferred)
	}
	setup, err := game.Setup(profile, inputs)
	return setup, badArguments(err)
}

func badArguments(err error) *engines.Error {
	if err == nil {
		return nil
	}
	var details []string
	for _, problem := range steps.Problems(err) {
		details = append(details, strings.TrimSpace(problem.Detail))
	}
	return engines.Errorf(engines.CodeBadArguments, "%s", strings.Join(details, " "))
}
