package junit

import (
	"encoding/xml"
	"strconv"
	"strings"
)

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []*suite `xml:"testsuite"`
}

type counts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type suite struct {
	counts
	Skipped    int        `xml:"skipped,attr"`
	Timestamp  string     `xml:"timestamp,attr"`
	File       string     `xml:"file,attr,omitempty"`
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`

	// names counts the uses of each case name, since readers drop duplicates.
	names     map[string]int
	described map[property]bool
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Time    seconds  `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Skipped *problem `xml:"skipped"`
	Flaky   []rerun  `xml:"flakyFailure"`
	Reruns  []rerun  `xml:"rerunFailure"`
	Output  lines    `xml:"system-out,omitempty"`
}

type problem struct{ message, code, body string }

type rerun struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Trace   lines  `xml:"stackTrace"`
	Output  lines  `xml:"system-out,omitempty"`
}

// seconds is given in milliseconds.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(max(s, 0))/1000, 'f', 3, 64), nil
}

// lines is text whose line breaks are written as such, where a string's would be "&#xA;".
type lines string

func (l lines) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	for _, token := range []xml.Token{start, xml.CharData(l), start.End()} {
		if err := encoder.EncodeToken(token); err != nil {
			return err
		}
	}
	return nil
}

func (p *problem) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	start.Attr = []xml.Attr{{Name: xml.Name{Local: "message"}, Value: p.message}}
	if p.code != "" {
		start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: "type"}, Value: p.code})
	}
	return lines(p.body).MarshalXML(encoder, start)
}

func (s *suite) add(c testCase) {
	if s.names[c.Name]++; s.names[c.Name] > 1 {
		c.Name += " #" + strconv.Itoa(s.names[c.Name])
	}
	// Jenkins takes what precedes the last dot for a package.
	c.Class = "brewrun." + strings.ReplaceAll(s.Name, ".", "_")
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}
