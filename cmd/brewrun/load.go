package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

// loadFlags are the flags of every command that loads a campaign.
type loadFlags struct {
	vars     []string
	varFiles []string
	profile  string
}

func (f *loadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "set a variable, as `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&f.varFiles, "var-file", nil, "set variables from an HCL `FILE`")
	cmd.Flags().StringVar(&f.profile, "profile", "", "use this `PROFILE` where a scenario names none")
}

func (a *app) loadOptions(flags loadFlags) (hcl.Options, error) {
	options := hcl.Options{
		Engines: a.engines, Steps: a.steps, LookupEnv: os.LookupEnv, Conceal: a.mask.Add, Sensitive: a.mask,
		VarFiles: flags.varFiles, Profile: flags.profile,
	}
	var err error
	if options.Vars, err = assigned("--var", flags.vars); err != nil {
		return options, err
	}
	if options.Dir, err = os.Getwd(); err == nil {
		options.Executable, err = os.Executable()
	}
	if err != nil {
		return options, engines.AsError(err, engines.CodeInternal)
	}
	return options, nil
}

// assigned reads the values of a flag that takes NAME=VALUE.
func assigned(flag string, assignments []string) (map[string]string, error) {
	values := map[string]string{}
	for i, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			// The text may be a secret, so it is not repeated.
			return nil, fmt.Errorf("%s number %d is not NAME=VALUE", flag, i+1)
		}
		values[name] = value
	}
	return values, nil
}

// expand resolves patterns, which Windows shells leave alone. One that matches nothing is kept, to be reported.
func expand(paths []string) (expanded []string) {
	for _, path := range paths {
		matches := []string{path}
		if _, err := os.Stat(path); err != nil {
			if found, _ := doublestar.FilepathGlob(path); len(found) > 0 {
				matches = found
			}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// load prints a bad campaign's problems, and then returns exitUsage.
func (a *app) load(paths []string, flags loadFlags) ([]*hcl.Campaign, error) {
	options, err := a.loadOptions(flags)
	if err != nil {
		return nil, err
	}
	campaigns, diags := hcl.Load(expand(paths), options)
	return campaigns, a.refuse(diags)
}

func (a *app) refuse(diags hcl.Diagnostics) error {
	if len(diags) == 0 {
		return nil
	}
	a.say(a.stderr, diags.String()+"\n"+reporters.Count(len(diags), "problem")+"\n")
	return exitUsage
}

// storyCampaign is the campaign that a story or web page has when nobody wrote one. It is not on disk.
func storyCampaign(story string, options hcl.Options) (*hcl.Campaign, hcl.Diagnostics) {
	if !filepath.IsAbs(story) {
		story = filepath.Join(options.Dir, story)
	}
	name := strings.TrimSuffix(filepath.Base(story), filepath.Ext(story))
	path := filepath.Join(filepath.Dir(story), name+".hcl")
	text := fmt.Sprintf("game %s {\n  engine = \"twine\"\n  path   = %s\n}\n", hcl.Quote(reporters.Slug(name)), hcl.Quote(filepath.Base(story)))
	options.Overlay = map[string][]byte{path: []byte(text)}
	campaigns, diags := hcl.Load([]string{path}, options)
	for i, diag := range diags {
		diags[i] = hcl.Diagnostic{Summary: diag.Summary, Detail: diag.Detail}
	}
	return campaigns[0], diags
}

// reportedDiagnostics is a bad campaign as a run's errors.
func reportedDiagnostics(diags hcl.Diagnostics) (errs []reporters.Error) {
	for _, diag := range diags {
		failure := reporters.Error{Code: codeBadCampaign, Message: diag.Summary + ": " + diag.Detail}
		if diag.Line > 0 {
			failure.Source = &reporters.Source{File: diag.File, Line: diag.Line, Excerpt: diag.Excerpt}
		}
		errs = append(errs, failure)
	}
	return errs
}
