package output

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/brewrun/brewrun/reporters"
)

// File is one piece of evidence to keep.
type File struct {
	// Scenario is a Scenario.ID.
	Scenario string
	Attempt  int
	// Name is the wanted file name, with its extension. It may be any text.
	Name string
	// Kind is one of the reporters.Evidence… constants.
	Kind  string
	Label string
	Data  []byte
}

const (
	previewSize   = 16 << 10
	longestFolder = 160 // bytes
)

var (
	plainExtension = regexp.MustCompile(`\.[A-Za-z0-9]{1,8}$`)
	// Unicode classes are slow to compile, and most commands keep no evidence.
	plainFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN\pM_.-]*$`) })
)

// Store keeps a file as evidence. An image that is already there is not written again.
func (f *Folder) Store(file File) (reporters.Evidence, error) {
	folder := f.secrets.id(file.Scenario)
	if len(folder) > longestFolder || !plainFolder().MatchString(folder) {
		folder = reporters.Slug(folder)
	}
	if file.Attempt > 1 {
		folder += fmt.Sprintf("/attempt-%d", file.Attempt)
	}
	evidence := reporters.Evidence{Kind: file.Kind, Label: f.options.Mask.Text(file.Label)}
	switch {
	case evidence.IsImage():
	case file.Kind == reporters.EvidenceView || file.Kind == reporters.EvidenceState || path.Ext(file.Name) == ".json":
		file.Data = f.options.Mask.JSON(file.Data)
	case file.Kind == reporters.EvidenceLog || utf8.Valid(file.Data):
		file.Data = []byte(f.options.Mask.Text(string(file.Data)))
	}
	if file.Kind == reporters.EvidenceView || file.Kind == reporters.EvidenceState || file.Kind == reporters.EvidenceLog {
		evidence.Preview = reporters.Clip(string(file.Data), previewSize)
	}
	var err error
	evidence.Path, evidence.SHA256, err = f.files.put(path.Join(evidenceDir, folder, f.fileName(file.Name)), file.Data, evidence.IsImage())
	if err != nil {
		return reporters.Evidence{}, f.stored(err)
	}
	return evidence, nil
}

// StoreRepro keeps a campaign that reproduces a finding, and returns its path within the folder.
func (f *Folder) StoreRepro(name string, data []byte) (relativePath string, err error) {
	name = f.fileName(strings.TrimSuffix(name, ".hcl") + ".hcl")
	relativePath, _, err = f.files.put(path.Join(reproDir, name), []byte(f.options.Mask.Text(string(data))), false)
	return relativePath, f.stored(err)
}

// sumOf is the checksum of a file that is already in the folder.
func (f *Folder) sumOf(name string) string {
	data, _ := f.root.ReadFile(name)
	return checksum(data)
}

func (f *Folder) fileName(wanted string) string {
	wanted = f.options.Mask.Text(wanted)
	extension := plainExtension.FindString(wanted)
	return reporters.Slug(strings.TrimSuffix(wanted, extension)) + strings.ToLower(extension)
}

// stored also keeps an error for Close, so that lost evidence cannot end in a pass.
func (f *Folder) stored(err error) error {
	if err == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fail(err)
	return f.cannotWrite(err)
}

// isRepro reports whether a scenario comes from this folder's own repros.
func (f *Folder) isRepro(scenario reporters.Scenario) bool {
	if scenario.Source == nil {
		return false
	}
	repros, err := f.root.Stat(reproDir)
	if err != nil {
		return false
	}
	source, err := os.Stat(filepath.Dir(filepath.FromSlash(scenario.Source.File)))
	return err == nil && os.SameFile(repros, source)
}
