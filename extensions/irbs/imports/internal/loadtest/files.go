package loadtest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

// eachRow reads a table, but for the headers that files joined end to end repeat. Each row comes with
// the instant in a column, whose plain numbers have the unit; zero lets their size tell.
func eachRow(rows *table.Reader, timeName string, unit time.Duration, read func(instant time.Duration) error) error {
	column := table.TimeColumn{Time: rows.Column(timeName), Date: -1, Unit: unit}
	heading := rows.Heading(column.Time)
	return rows.Each(func() error {
		text := rows.Text(column.Time)
		if text == heading {
			return nil
		}
		if len(text) < len("1.700000000E+09") && strings.Contains(text, "E+") {
			return rows.Origin().Errorf("%s %s has lost its last digits, as in a spreadsheet; import the file as the tool wrote it", heading, input.Quote(text))
		}
		instant, err := rows.Time(column)
		if err != nil {
			return err
		}
		return read(instant)
	})
}

// endsInLineEnd is the only sign that a table is whole. A packed file has its checksum instead.
func endsInLineEnd(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }() // nothing was written
	info, err := file.Stat()
	if err != nil || strings.EqualFold(filepath.Ext(path), ".gz") {
		return true
	}
	var last [2]byte // UTF-16 takes both
	_, err = file.ReadAt(last[:], info.Size()-int64(len(last)))
	return err != nil || bytes.ContainsAny(last[:], "\r\n")
}
