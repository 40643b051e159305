package input

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 1 << 20

// Lines reads a text file line by line. It follows a byte-order mark, takes any kind of line end,
// and unpacks a file whose name ends in .gz.
type Lines struct {
	file    *os.File
	scanner *bufio.Scanner
	origin  Origin
}

// Open starts to read a file. The caller closes it.
func Open(path string) (*Lines, error) {
	origin := Origin{File: path}
	file, err := os.Open(path)
	if err != nil {
		return nil, origin.Errorf("%v", Cause(err))
	}
	var content io.Reader = file
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, errors.Join(origin.Errorf("%v", err), file.Close())
		}
	}
	scanner := bufio.NewScanner(transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	scanner.Buffer(make([]byte, 16<<10), maxLineBytes)
	scanner.Split(splitLine)
	return &Lines{file, scanner, origin}, nil
}

// Next moves to the next line, and reports whether there is one.
func (l *Lines) Next() bool {
	l.origin.Line++
	return l.scanner.Scan()
}

// Bytes returns the current line, without its end. It is valid until the next call to Next.
func (l *Lines) Bytes() []byte { return l.scanner.Bytes() }

// Origin returns the place of the current line.
func (l *Lines) Origin() Origin { return l.origin }

// Err returns what stopped the reading early, if anything did.
func (l *Lines) Err() error {
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return l.origin.Errorf("the line is longer than the limit of 1 MiB; is this a text file?")
	case err != nil:
		return Origin{File: l.origin.File}.Errorf("%v", Cause(err))
	}
	return nil
}

// Close releases the file.
func (l *Lines) Close() { _ = l.file.Close() } // nothing was written, so nothing can be lost

// Cause strips the operation and path from a file error, for messages that name the file themselves.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// splitLine is [bufio.ScanLines], except that a carriage return alone also ends a line.
func splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
