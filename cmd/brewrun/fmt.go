package main

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
)

func (a *app) fmtCommand() *cobra.Command {
	var onlyCheck bool
	cmd := &cobra.Command{
		Use:   "fmt [CAMPAIGN…]",
		Short: "Lay campaigns out in the standard way, and list the files that changed",
		RunE:  func(_ *cobra.Command, paths []string) error { return a.format(orHere(paths), onlyCheck) },
	}
	cmd.Flags().BoolVar(&onlyCheck, "check", false, "change nothing; exit 1 if a file would change")
	return cmd
}

func (a *app) format(paths []string, onlyCheck bool) error {
	options, err := a.loadOptions(loadFlags{})
	if err != nil {
		return err
	}
	var problems hcl.Diagnostics
	code := exitPassed
	for _, path := range expand(paths) {
		files, _ := hcl.FilesIn(path)
		if len(files) == 0 {
			problems = append(problems, hcl.Diagnostic{Summary: "Cannot read the campaign", Detail: "The folder " + path + " holds no .hcl file."})
		}
		for _, file := range files {
			formatted, changed, diags := hcl.Format(file, options)
			if problems = append(problems, diags...); !changed {
				continue
			}
			if onlyCheck {
				code = exitFailed
			} else if err := replaceFile(file, formatted); err != nil {
				return engines.AsError(err, engines.CodeInternal)
			}
			a.say(a.stdout, file+"\n")
		}
	}
	if err := a.refuse(problems); err != nil {
		return err
	}
	return code
}

// replaceFile keeps a file's permissions and any link to it, and never leaves it half written.
func replaceFile(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, data, info.Mode().Perm())
}
