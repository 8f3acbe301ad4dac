package junit

import (
	"encoding/xml"
	"strconv"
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
	Cases      caseList   `xml:"testcase"`

	// values lists the different values of each property.
	values map[string][]string
}

// caseList makes its cases afresh as they are written, so that a large suite is never held whole.
type caseList struct {
	class  string
	makers []func() []testCase
}

func (l caseList) MarshalXML(encoder *xml.Encoder, start xml.StartElement) error {
	// Readers drop a case whose name they have seen.
	names := map[string]int{}
	for _, maker := range l.makers {
		for _, c := range maker() {
			if names[c.Name]++; names[c.Name] > 1 {
				c.Name += " #" + strconv.Itoa(names[c.Name])
			}
			c.Class = l.class
			if err := encoder.EncodeElement(c, start); err != nil {
				return err
			}
		}
	}
	return nil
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

// add counts some cases. The first stands for them all in the suite's time.
func (s *suite) add(maker func() []testCase) {
	cases := maker()
	s.Cases.makers, s.Tests, s.Time = append(s.Cases.makers, maker), s.Tests+len(cases), s.Time+cases[0].Time
	for _, c := range cases {
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
	}
}
