package loadtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/jsonfile"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

func startsWithBrace(path string) bool {
	lines, err := input.Open(path)
	if err != nil {
		return false
	}
	defer lines.Close()
	for lines.Next() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			return line[0] == '{'
		}
	}
	return false
}

func readK6JSON(path string, take func(point) error) error {
	lines, err := input.Open(path)
	if err != nil {
		return err
	}
	defer lines.Close()
	var dates table.Dates
	for lines.Next() {
		if !needsDecoding(lines.Bytes()) {
			continue
		}
		p, err := decodePoint(lines.Bytes(), &dates)
		if err == nil && slices.Contains(k6Metrics(), p.metric) {
			err = take(p)
		}
		if err != nil {
			return lines.Origin().Errorf("%v", err)
		}
	}
	return lines.Err()
}

// needsDecoding passes over the whole lines of other metrics, which are nine in ten.
func needsDecoding(line []byte) bool {
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return false
	}
	whole := line[0] == '{' && bytes.Count(line, []byte("{")) == bytes.Count(line, []byte("}"))
	return !whole || slices.ContainsFunc(k6Metrics(), func(metric string) bool { return bytes.Contains(line, []byte(metric)) })
}

// decodePoint returns no metric for a line that only declares one.
func decodePoint(line []byte, dates *table.Dates) (point, error) {
	var decoded struct {
		Type, Metric string
		Data         struct {
			Time  string
			Value *float64
			Tags  struct {
				Expected string `json:"expected_response"`
				Status   string
			}
		}
	}
	if err := json.Unmarshal(line, &decoded); err != nil {
		return point{}, fmt.Errorf("%w; k6 writes one whole object a line", jsonfile.Explain(err))
	}
	if decoded.Type != "Point" {
		return point{}, nil
	}
	data := decoded.Data
	instant, err := dates.Parse(data.Time)
	switch {
	case err != nil:
		return point{}, fmt.Errorf("time %s %w", input.Quote(data.Time), err)
	case data.Value == nil:
		return point{}, errors.New("the point has no value")
	}
	return point{decoded.Metric, instant, *data.Value, data.Tags.Expected, data.Tags.Status}, nil
}
