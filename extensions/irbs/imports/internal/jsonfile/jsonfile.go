// Package jsonfile reads JSON with errors that name their line.
package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/virga-sim/virga/properties/input"
)

// Each decodes the documents in a file, be it one or one a line, and hands them to take.
func Each[T any](path string, take func(*T) error) error {
	text, err := input.OpenText(path)
	if err != nil {
		return err
	}
	defer text.Close()
	decoder := json.NewDecoder(text)
	for {
		decoder.More() // skips the space before the document
		start := decoder.InputOffset()
		var document T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = take(&document)
		}
		if err != nil {
			return originOf(path, offsetOf(err, start, decoder)).Errorf("%v", Explain(err))
		}
	}
}

// offsetOf finds the byte at which a document went wrong.
func offsetOf(err error, start int64, decoder *json.Decoder) int64 {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return math.MaxInt64
	}
	if errors.As(err, new(*json.SyntaxError)) {
		// A stream's own offset leaves out the space between documents, so parse this one anew.
		rest, _ := io.ReadAll(decoder.Buffered()) // it is in memory
		err = json.Unmarshal(rest, new(struct{}))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return start + syntax.Offset - 1
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return start + mismatch.Offset - 1
	}
	return start
}

// originOf reads a file anew up to a byte, which spares a sound file the counting of lines.
func originOf(path string, offset int64) input.Origin {
	origin := input.Origin{File: path}
	text, err := input.OpenText(path)
	if err != nil {
		return origin
	}
	defer text.Close()
	var ends lineEnds
	_, _ = io.CopyN(&ends, text, offset) // the count up to a fault is the one wanted
	origin.Line = int(ends) + 1
	return origin
}

type lineEnds int

func (n *lineEnds) Write(text []byte) (int, error) {
	for _, c := range text {
		if c == '\n' {
			*n++
		}
	}
	return len(text), nil
}

// Explain words an error of encoding/json for someone who does not know Go's types.
func Explain(err error) error {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file ends in the middle of its JSON; it was cut off")
	case errors.As(err, new(*json.SyntaxError)):
		return fmt.Errorf("this is not JSON: %w", err)
	case isMismatch && mismatch.Field == "":
		return fmt.Errorf("expected a JSON object, found %s", mismatch.Value)
	case isMismatch:
		return fmt.Errorf("%s cannot be the JSON %s", mismatch.Field, mismatch.Value)
	}
	return input.Cause(err)
}
