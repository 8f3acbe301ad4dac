package gabp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/conformance/gabp/shape"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

const (
	mostRecorded      = 10_000
	mostRecordedBytes = 64 << 20
)

// Transcript has a check for each JSON message in a file. A response is judged as the answer to the request with its id.
func Transcript(path string) (conformance.Suite[struct{}], error) {
	suite := conformance.Suite[struct{}]{
		Name: "gabp", Offline: true, Open: func(context.Context, conformance.Target) (struct{}, error) { return struct{}{}, nil },
	}
	data, err := engines.ReadText(path, mostRecordedBytes)
	if err != nil {
		return suite, err
	}
	asked := map[string]string{}
	for bodies := json.NewDecoder(bytes.NewReader(data)); ; {
		var body json.RawMessage
		err := bodies.Decode(&body)
		switch number := len(suite.Checks) + 1; {
		case errors.Is(err, io.EOF) && number > 1:
			return suite, nil
		case err != nil:
			return suite, fmt.Errorf("%s: message %d is not JSON: %w", path, number, err)
		case number > mostRecorded:
			return suite, fmt.Errorf("%s has more than %d messages", path, mostRecorded)
		}
		recorded := parse(wire.Frame{Body: body})
		if recorded.fields["type"] == wire.TypeRequest {
			asked[recorded.id()] = text(recorded.fields, "method")
		}
		suite.Checks = append(suite.Checks, judgeRecorded(len(suite.Checks)+1, recorded, asked[recorded.id()]))
	}
}

func judgeRecorded(number int, recorded message, answers string) conformance.Check[struct{}] {
	return conformance.Check[struct{}]{
		ID: fmt.Sprintf("message.%d", number), Level: must, Description: "it has the form that the specification gives it",
		Run: func(context.Context, struct{}) error {
			if err := shape.Message(recorded.fields, answers); err != nil {
				// A recorded hello holds a token that no mask knows of.
				delete(at[object](recorded.fields, "params"), "token")
				return conformance.ResultOf(err).With(conformance.Frame{Data: marshal(recorded.fields)})
			}
			return nil
		},
	}
}
