package hcl

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// Load reads and checks campaigns, each a file or a folder of *.hcl files. It
// starts nothing. The campaigns are usable only if there are no diagnostics.
func Load(paths []string, options Options) ([]*Campaign, Diagnostics) {
	var found problems
	sources := map[string]*sourceFile{}
	given := options.givenVariables(sources, &found)
	var campaigns []*Campaign
	parsed := true
	for _, path := range paths {
		path = options.absolute(path)
		if slices.ContainsFunc(campaigns, func(c *Campaign) bool { return c.Path == path }) {
			continue
		}
		l := newLoader(path, options, sources, &found)
		parsed = l.load(given) && parsed
		campaigns = append(campaigns, l.Campaign)
	}
	if parsed {
		checkOptionsUsed(campaigns, given, options.Profile, &found)
	}
	return campaigns, found.diagnostics(sources)
}

// loader holds what is needed only while one campaign loads.
type loader struct {
	*Campaign
	found     *problems
	blocks    map[string][]*hclsyntax.Block
	names     uniqueNames
	usedFlows map[string]bool
	setups    map[setupKey]*Setup
	// planned counts the blocks expanded so far.
	planned int
	// checked means that it only plans again what an earlier loader found right.
	checked bool
}

var topLevelBlocks = []string{"include", "variable", "locals", "game", "lease", "flow", "scenario"}

func newLoader(path string, options Options, sources map[string]*sourceFile, found *problems) *loader {
	return &loader{
		Campaign: &Campaign{
			Name: strings.TrimSuffix(filepath.Base(path), ".hcl"), Path: path, Dir: filepath.Dir(path),
			options: options, sources: sources, globals: options.baseContext(),
			variables: map[string]*variable{}, locals: map[string]*hclsyntax.Attribute{}, flows: map[string]*hclsyntax.Block{}, flowSizes: map[string]int{},
			asksAfterwards: map[repeatKey]bool{},
		},
		found: found, blocks: map[string][]*hclsyntax.Block{}, names: uniqueNames{}, usedFlows: map[string]bool{}, setups: map[setupKey]*Setup{},
	}
}

// load reports false if a file could not be parsed; whatever it declares would then seem missing.
func (l *loader) load(given map[string]givenVariable) bool {
	l.loadFuel = &fuel{tanksPerCampaign * maxItems, tanksPerCampaign * maxTextBytes}
	defer func() { l.loadFuel = nil }()
	if !l.readAll() {
		return false
	}
	l.loadVariables(given)
	l.loadLocals()
	for _, block := range l.blocks["flow"] {
		l.loadFlow(block)
	}
	for _, block := range l.blocks["lease"] {
		l.loadLease(block)
	}
	for _, block := range l.blocks["game"] {
		l.loadGame(block)
	}
	for _, block := range l.blocks["scenario"] {
		l.loadScenarios(block)
	}
	l.checkUnusedFlows()
	return true
}

// FilesIn lists a campaign's own files: the file itself, or a folder's *.hcl other than *.vars.hcl.
func FilesIn(path string) (files []string, isFolder bool) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}, false
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if !entry.IsDir() && strings.HasSuffix(name, ".hcl") && !strings.HasSuffix(name, ".vars.hcl") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, true
}

func (l *loader) readAll() bool {
	own, isFolder := FilesIn(l.Path)
	if isFolder {
		l.Dir, l.Folders = l.Path, []string{l.Path}
	}
	if len(own) == 0 {
		l.found.add(hcl.Range{}, "Cannot read the campaign", "The folder %s holds no .hcl file.", relative(l.options.Dir, l.Path))
		return false
	}
	if extension := strings.ToLower(filepath.Ext(l.Path)); !isFolder && (extension == ".html" || extension == ".htm") {
		l.found.add(hcl.Range{}, "Not a campaign", "%s is a game. Write a first campaign for it with: brewrun init %[1]s", relative(l.options.Dir, l.Path))
		return false
	}
	l.Files = slices.Clone(own)
	namedAt := make([]hcl.Range, len(own))
	parsed := true
	// Files grows as includes are met. Each file is read once, so a cycle is harmless.
	for i := 0; i < len(l.Files); i++ {
		body := l.options.parseFile(l.Files[i], namedAt[i], l.sources, l.found)
		if body == nil {
			parsed = false
			continue
		}
		for _, block := range l.collect(body, i >= len(own)) {
			before := l.found.count
			for _, file := range l.included(block) {
				if !slices.Contains(l.Files, file) {
					l.Files, namedAt = append(l.Files, file), append(namedAt, block.DefRange())
				}
			}
			parsed = parsed && l.found.count == before
		}
	}
	return parsed
}

func (o Options) parseFile(path string, namedAt hcl.Range, sources map[string]*sourceFile, found *problems) *hclsyntax.Body {
	file, err := o.readSource(path)
	if err != nil {
		found.add(namedAt, "Cannot read the file", "%v.", err)
		return nil
	}
	sources[file.name] = file
	return file.parse(found)
}

// collect files a body's blocks by type, and returns its includes.
func (l *loader) collect(body *hclsyntax.Body, isIncluded bool) (includes []*hclsyntax.Block) {
	for _, attribute := range body.Attributes {
		l.found.add(attribute.NameRange, "Unknown attribute", "A campaign holds only blocks: %s.", strings.Join(topLevelBlocks, ", "))
	}
	for _, block := range body.Blocks {
		if block.Type != "scenario" {
			l.declarations = append(l.declarations, block.Range())
		}
		switch {
		case l.options.Steps.Find(block.Type) != nil:
			l.found.add(block.TypeRange, "Step outside a scenario", `Put it inside scenario "NAME" { … }.`)
		case !slices.Contains(topLevelBlocks, block.Type):
			unknownBlock(block, "a campaign", topLevelBlocks, l.found)
		case block.Type == "scenario" && isIncluded:
			l.found.add(block.DefRange(), "Scenario in an included file", "An included file shares flows, games, leases, variables and locals. Move its scenarios to a file of their own.")
		case block.Type == "include":
			includes = append(includes, block)
		default:
			l.blocks[block.Type] = append(l.blocks[block.Type], block)
		}
	}
	return includes
}

func (l *loader) included(block *hclsyntax.Block) []string {
	var include struct {
		Path engines.Path `json:"path"`
	}
	noLabel(block, l.found)
	noBlocks(block, l.found)
	if !l.NewScope().decode(block, l.found, nil, &include).complete {
		return nil
	}
	files, isFolder := FilesIn(string(include.Path))
	if isFolder {
		l.Folders = append(l.Folders, string(include.Path))
	}
	return files
}

func (l *loader) loadLease(block *hclsyntax.Block) {
	name, ok := l.names.named(block, l.found)
	if !ok {
		return
	}
	lease := &Lease{Block: Block{name, l.sourceAt(block.Range())}, TTL: engines.Duration(DefaultTTL), Wait: engines.Duration(DefaultWait), Max: engines.Duration(DefaultMax)}
	noBlocks(block, l.found)
	l.NewScope().decode(block, l.found, nil, lease)
	place(block, "Invalid value", lease.Allow.Check(l.options.Steps), l.found)
	l.Leases = append(l.Leases, lease)
}

// checkOptionsUsed refuses a variable or a profile that would otherwise be silently ignored.
func checkOptionsUsed(campaigns []*Campaign, given map[string]givenVariable, profile string, found *problems) {
	variables, profiles := map[string]bool{}, map[string]bool{}
	for _, campaign := range campaigns {
		for name := range campaign.variables {
			variables[name] = true
		}
		for _, game := range campaign.Games {
			for _, declared := range game.Profiles {
				profiles[declared.Name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !variables[name] {
			found.add(given[name].at, "Unknown variable", "A value was given for %q, which no variable block declares. %s",
				name, steps.Suggest(name, slices.Collect(maps.Keys(variables))))
		}
	}
	if profile != "" && !profiles[profile] {
		found.add(hcl.Range{}, "Unknown profile", "No game has the profile %q. %s", profile, steps.Suggest(profile, slices.Collect(maps.Keys(profiles))))
	}
}
