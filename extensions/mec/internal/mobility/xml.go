package mobility

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/orisano/gosax"

	"github.com/virga-sim/virga/properties/input"
)

const maxTokenBytes = 16 << 20

// An xmlFormat is told of all that lies within the root element.
type xmlFormat interface {
	open(name, attributes []byte) error
	// close is given the text that came last within the element.
	close(name, text []byte) error
}

// xmlWalker goes through a file with gosax, since encoding/xml is too slow for traces. It adds
// what gosax leaves out: lines, and a check that the file is whole.
type xmlWalker struct {
	text   io.Reader
	origin input.Origin
	unread int // about how many bytes the parser holds that are not yet a token

	log     *logbook
	format  xmlFormat
	prolog  []byte // the comments before the root element
	content []byte
	depth   int
}

var errCutShort = errors.New("the file ends before its last element is closed; was it cut short?")

func readXML(path string, log *logbook) error {
	text, err := input.OpenText(path)
	if err != nil {
		return err
	}
	defer text.Close()
	w := &xmlWalker{text: text, origin: input.Origin{File: path, Line: 1}, log: log}
	if err := w.walk(); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return w.origin.Errorf("%v", errCutShort)
	} else if err != nil {
		return w.origin.Errorf("%v", input.Cause(err))
	}
	return nil
}

// Read feeds the parser, but not without end for a single token.
func (w *xmlWalker) Read(into []byte) (int, error) {
	if w.unread > maxTokenBytes {
		return 0, errors.New("a tag, comment or text is longer than the limit of 16 MiB; is a quote missing?")
	}
	n, err := w.text.Read(into)
	w.unread += n
	return n, err
}

func (w *xmlWalker) walk() error {
	parser := gosax.NewReaderSize(w, 64<<10)
	parser.EmitSelfClosingTag = true
	for {
		event, err := parser.Event()
		w.unread = 0
		switch {
		case err != nil:
			return err
		case event.Type() == gosax.EventEOF && (w.depth > 0 || w.format == nil):
			return errCutShort
		case event.Type() == gosax.EventEOF:
			return nil
		}
		if err := w.take(event); err != nil {
			return err
		}
		if event.Type() != gosax.EventEnd || event.Bytes[1] == '/' { // a tag that closes itself comes twice
			w.origin.Line += bytes.Count(event.Bytes, []byte("\n"))
		}
	}
}

func (w *xmlWalker) take(event gosax.Event) error {
	switch event.Type() {
	case gosax.EventText:
		w.content = append(w.content[:0], event.Bytes...)
	case gosax.EventComment:
		if w.format == nil && len(w.prolog) < maxTokenBytes {
			w.prolog = append(w.prolog, event.Bytes...)
		}
	case gosax.EventStart:
		name, attributes := gosax.Name(event.Bytes)
		w.depth, w.content = w.depth+1, w.content[:0]
		if w.depth == 1 {
			return w.openRoot(localName(name))
		}
		return w.format.open(localName(name), attributes)
	case gosax.EventEnd:
		name, _ := gosax.Name(event.Bytes)
		w.depth--
		if w.depth < 0 {
			return fmt.Errorf("%s closes no element", input.Quote(string(event.Bytes)))
		}
		return w.format.close(localName(name), w.content)
	}
	return nil
}

func (w *xmlWalker) openRoot(name []byte) (err error) {
	switch string(name) {
	case "gpx":
		w.format, err = newGPX(w.log, userOf(w.origin.File))
	case "fcd-export":
		w.format = newFCD(w.log, w.prolog)
	default:
		err = fmt.Errorf("the root element is %s; a trace in XML must be GPX or SUMO's fcd-export", input.Quote(string(name)))
	}
	return err
}

func localName(name []byte) []byte { return name[slices.Index(name, ':')+1:] }

// values finds up to three attributes by name. Those that are missing or malformed are nil.
func values(attributes []byte, names ...string) (found [3][]byte) {
	for missing := len(names); missing > 0 && len(attributes) > 0; {
		attribute, rest, _ := gosax.NextAttribute(attributes)
		if len(attribute.Value) < len(`""`) {
			break
		}
		for i, name := range names {
			if string(attribute.Key) == name {
				found[i], missing = bytes.TrimSpace(attribute.Value[1:len(attribute.Value)-1]), missing-1
			}
		}
		attributes = rest
	}
	return found
}
