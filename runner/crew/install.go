package crew

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/brewrun/brewrun/reporters/atomicfile"
)

// ManifestFile marks a project that has the kit.
const ManifestFile = ".agents/brewrun-kit.json"

const byteOrderMark = "\uFEFF"

// manifest holds the stamps of entries in JSON files, which have no room for one.
type manifest struct {
	Campaign string            `json:"campaign"`
	Entries  map[string]string `json:"entries"`
}

func readManifest(dir string) (*manifest, error) {
	record := &manifest{}
	data, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	if err == nil {
		err = json.Unmarshal([]byte(strings.TrimPrefix(string(data), byteOrderMark)), record)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if record.Entries == nil {
		record.Entries = map[string]string{}
	}
	return record, err
}

// CampaignIn returns the campaign that a folder's kit was installed for, or nothing.
func CampaignIn(dir string) string {
	record, _ := readManifest(dir)
	return record.Campaign
}

// Install brings the kit in a folder up to date, and returns each part as it was before.
func (k Kit) Install(dir string) ([]Status, error) { return k.visit(dir, true) }

// Check returns each part of an installed kit, and changes nothing.
func (k Kit) Check(dir string) ([]Status, error) { return k.visit(dir, false) }

func (k Kit) visit(dir string, write bool) (statuses []Status, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	record, err := readManifest(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s, so restore or remove it: %w", ManifestFile, err)
	}
	if !write {
		k.Campaign = record.Campaign
	}
	for _, one := range k.parts(root) {
		file, entry := one.place()
		status := Status{Name: strings.TrimSpace(file + " " + entry)}
		status.State, status.Err = apply(root, one, record, write)
		statuses = append(statuses, status)
	}
	if !write {
		return statuses, nil
	}
	record.Campaign = k.Campaign
	data, _ := json.MarshalIndent(record, "", "  ")
	return statuses, save(root, ManifestFile, string(data)+"\n")
}

// apply keeps a file's byte-order mark and line endings.
func apply(root *os.Root, one part, record *manifest, write bool) (State, error) {
	file, _ := one.place()
	if info, err := root.Lstat(file); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return Foreign, nil
	}
	data, err := root.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if _, whole := one.(managedFile); !whole && !utf8.ValidString(text) {
		return "", errors.New("it is not saved as UTF-8")
	}
	state, revised, err := one.revise(strings.ReplaceAll(text, "\r\n", "\n"), err == nil, record)
	if err != nil || !write || !state.Stale() {
		return state, err
	}
	if strings.Contains(text, "\r\n") {
		revised = strings.ReplaceAll(revised, "\n", "\r\n")
	}
	if marked {
		revised = byteOrderMark + revised
	}
	if err = save(root, file, revised); err != nil {
		return state, err
	}
	if entry, ok := one.(jsonEntry); ok {
		record.Entries[entry.key()] = stampOf(entry.canonical())
	}
	return state, nil
}

// save makes the folder through the root, which refuses a link that leads out of the project.
func save(root *os.Root, file, text string) error {
	if err := root.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(root.Name(), file), []byte(text))
}
