package imports

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/virga-sim/virga/extensions/irbs/imports/internal/loadtest"
	"github.com/virga-sim/virga/extensions/irbs/imports/internal/traces"
	"github.com/virga-sim/virga/properties/input"
)

type format struct {
	names   []string // the usual one first
	flags   []string // those that not every format takes
	endings []string // of the files that count in a folder; none if it takes no folders
	sign    string   // a pattern that the start of such a file shows
	convert func(*job) (product, error)
}

func formats() []format {
	loadTest := func(read loadtest.Reader, sign string, names ...string) format {
		return format{names, []string{"step", "steady", "open"}, nil, sign, func(j *job) (product, error) { return j.measure(read) }}
	}
	tracer := func(read traces.Reader, sign string, names ...string) format {
		return format{names, []string{"cpu-share"}, []string{".json", ".jsonl", ".ndjson"}, sign, func(j *job) (product, error) { return j.model(read) }}
	}
	return []format{
		loadTest(loadtest.JMeter, `(?i)timeStamp\W+elapsed`, "jmeter", "jtl"),
		loadTest(loadtest.Locust, `User Count\W`, "locust"),
		loadTest(loadtest.K6, `metric_name\W+timestamp|"type":\s*"(Point|Metric)"`, "k6"),
		tracer(traces.Jaeger, `"operationName"`, "jaeger"),
		tracer(traces.OTLP, `"(resourceSpans|scopeSpans|batches)"`, "otlp", "otel", "opentelemetry"),
		{[]string{"kubernetes", "k8s", "kube"}, []string{"into"}, []string{".yaml", ".yml", ".json"}, `apiVersion"?:`, (*job).deploy},
	}
}

func formatNamed(name string) (format, error) {
	name = strings.ToLower(name)
	var usual []string
	for _, f := range formats() {
		if slices.Contains(f.names, name) {
			return f, nil
		}
		usual = append(usual, f.names[0])
	}
	return format{}, input.Origin{File: "virga import"}.Errorf("no format is named %s%s", input.Quote(name), input.Suggest(name, usual))
}

// nearMisses are files that people have at hand and that cannot be imported: their sign, and what to do.
func nearMisses() [][2]string {
	return [][2]string{
		{`<testResults`, "this is JMeter's XML; run it with -Jjmeter.save.saveservice.output_format=csv"},
		{`^\d{13},\d+,`, "this looks like JMeter's CSV without its header; put the names of the columns in the first line"},
		{`Name\W+Request Count`, "this is Locust's summary; import the file that ends in _stats_history.csv"},
		{`"root_group"`, "this is k6's summary; run it with --out csv=FILE or --out json=FILE"},
		{`\{\{-? *(\.Values|\.Release|include|if) ?`, "this is a Helm template; import the output of helm template"},
		{`"localEndpoint"`, "this is Zipkin's JSON; export the traces from Jaeger, or as OTLP"},
	}
}

// withLikelyFormat puts what a file seems to be in place of the complaints of the wrong reader.
func withLikelyFormat(err error, tried format, files []string) error {
	problem, _ := errors.AsType[input.Problem](err)
	if !slices.Contains(files, problem.Origin.File) {
		return err
	}
	origin := input.Origin{File: problem.Origin.File}
	head := headOf(origin.File)
	shows := func(sign string) bool { return regexp.MustCompile(sign).Match(head) }
	for _, miss := range nearMisses() {
		if shows(miss[0]) {
			return origin.Errorf("%s", miss[1])
		}
	}
	for _, f := range formats() {
		if shows(f.sign) && !shows(tried.sign) {
			return origin.Errorf("this does not look like the format %s; try virga import %s", tried.names[0], f.names[0])
		}
	}
	return err
}

func headOf(path string) []byte {
	text, err := input.OpenText(path)
	if err != nil {
		return nil
	}
	defer text.Close()
	head, _ := io.ReadAll(io.LimitReader(text, 64<<10)) // what could be read will do
	return head
}
