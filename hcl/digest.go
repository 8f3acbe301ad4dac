package hcl

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
)

// SharedDigest is a checksum of everything that is not a scenario, and of the variables that were given.
// It is the same on any machine, and leaves sensitive values out.
func (c *Campaign) SharedDigest() string {
	shared := sha256.New()
	for _, at := range c.declarations {
		_, _ = io.WriteString(shared, c.textAt(at))
	}
	given := map[string]any{}
	for name, declared := range c.variables {
		if declared.overridden && !declared.Sensitive {
			given[name] = c.plainVars[name]
		}
	}
	_ = json.NewEncoder(shared).Encode(given)
	return fmt.Sprintf("%x", shared.Sum(nil))
}

// Digests gives each scenario a checksum, by name, of its own block and the SharedDigest.
func (c *Campaign) Digests() map[string]string {
	shared, digests := c.SharedDigest(), map[string]string{}
	for _, scenario := range c.Scenarios {
		if digests[scenario.Name] == "" {
			digests[scenario.Name] = fmt.Sprintf("%x", sha256.Sum256([]byte(shared+c.textAt(scenario.written.at))))
		}
	}
	return digests
}
