package tests_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/virga-sim/virga/properties"
)

const epochMS = 1_700_000_000_000

// A loggedRequest is one of a generated load test. Times are milliseconds since its start.
type loggedRequest struct {
	start, elapsed, user, users int
	failed                      bool
}

// staircaseTest is a closed load of 4 users for a minute and then 10 for another. Each sends every 250 ms;
// replies take 50 ms and then 100 ms, and in the second minute all of one user's fail.
func staircaseTest() (requests []loggedRequest) {
	for start := 0; start < 120_000; start += 250 {
		users, elapsed := 4, 50
		if start >= 60_000 {
			users, elapsed = 10, 100
		}
		for user := range users {
			requests = append(requests, loggedRequest{start, elapsed, user, users, user == 9})
		}
	}
	return requests
}

func jmeterFile(t *testing.T, requests []loggedRequest, countsUsers bool) string {
	var rows []string
	for _, r := range requests {
		add := func(label, message string, start, elapsed int) {
			rows = append(rows, fmt.Sprintf("%d,%d,%s,%q,Users 1-%d,%t,%d\n", epochMS+start, elapsed, label, message, r.user, !r.failed, r.users))
		}
		add("Login", "OK", r.start, r.elapsed)
		add("Login-0", "Found", r.start, 10)
		add("Login-1", "OK", r.start+10, r.elapsed-10)
		add("Visit", "Number of samples in transaction : 1, number of failing samples : 0", r.start, r.elapsed)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	last := map[bool]string{true: "allThreads", false: "other"}[countsUsers]
	return file(t, "results.jtl", "timeStamp,elapsed,label,responseMessage,threadName,success,"+last+"\n"+strings.Join(rows, ""))
}

func k6Files(t *testing.T, requests []loggedRequest) (csv, lines string) {
	var table, stream strings.Builder
	table.WriteString("metric_name,timestamp,metric_value,expected_response\n")
	for _, r := range requests {
		add := func(metric string, at, value int) {
			fmt.Fprintf(&table, "%s,%d,%d,%t\n", metric, epochMS+at, value, !r.failed)
			fmt.Fprintf(&stream, `{"type":"Point","metric":%q,"data":{"time":%q,"value":%d,"tags":{"expected_response":"%t"}}}`+"\n",
				metric, time.UnixMilli(int64(epochMS+at)).Format(time.RFC3339Nano), value, !r.failed)
		}
		add("http_req_duration", r.start+r.elapsed, r.elapsed)
		add("http_req_waiting", r.start+r.elapsed, r.elapsed-1)
		add("vus", r.start+1, r.users)
	}
	return file(t, "k6.csv", table.String()), file(t, "k6.json", stream.String())
}

func locustFile(t *testing.T, requests []loggedRequest) string {
	text := "Timestamp,User Count,Type,Name,Requests/s,50%,Total Request Count,Total Failure Count,Total Average Response Time\n"
	var count, failed, total int
	for second := 0; second <= 120; second++ {
		for ; count < len(requests) && requests[count].start < 1000*second; count++ {
			total += requests[count].elapsed
			if requests[count].failed {
				failed++
			}
		}
		users := requests[max(0, count-1)].users
		for _, name := range []string{"/login", "Aggregated"} {
			text += fmt.Sprintf("%d,%d,,%s,1,N/A,%d,%d,%v\n", epochMS/1000+second, users, name, count, failed, float64(total)/float64(max(1, count)))
		}
	}
	return file(t, "run_stats_history.csv", text)
}

type importedRow map[string]float64

func importRows(t *testing.T, args ...string) []importedRow {
	t.Helper()
	var result struct{ Measurements []importedRow }
	if err := json.Unmarshal([]byte(command(t, nil, append([]string{"import", "--json"}, args...)...)), &result); err != nil {
		t.Fatal(err)
	}
	return result.Measurements
}

func (row importedRow) holds(t *testing.T, want importedRow, share float64) {
	t.Helper()
	for column, value := range want {
		if got, ok := row[column]; !ok || math.Abs(got-value) > share*value {
			t.Errorf("%s is not %v in %v", column, value, row)
		}
	}
}

func TestEveryToolGivesTheSameMeasurements(t *testing.T) {
	t.Parallel()
	requests := staircaseTest()
	k6CSV, k6JSON := k6Files(t, requests)
	for name, args := range map[string][]string{
		"jmeter":              {"jmeter", jmeterFile(t, requests, true)},
		"jmeter thread names": {"jtl", jmeterFile(t, requests, false)},
		"k6 csv":              {"k6", k6CSV},
		"k6 json":             {"k6", k6JSON},
		"locust":              {"locust", locustFile(t, requests)},
	} {
		t.Run(name, func(t *testing.T) {
			low := importedRow{"users": 4, "throughput_rps": 16, "latency_ms": 50, "error_pct": 0}
			high := importedRow{"users": 10, "throughput_rps": 36, "latency_ms": 100, "error_pct": 10}
			if name == "locust" {
				delete(high, "latency_ms") // it has none of successes alone
			}
			series := importRows(t, append(args, "--step", "25s")...)
			steady := importRows(t, append(args, "--steady", "--set", "pod.web.count=4")...)
			if len(series) != 4 || len(steady) != 2 {
				t.Fatalf("the series is %v, and the steady rows are %v", series, steady)
			}
			series[0].holds(t, low, 1e-6)
			series[2].holds(t, importedRow{"time_s": 75, "users": (10*4 + 15*10) / 25.0}, 0.02)
			series[3].holds(t, high, 1e-6)
			low["think_ms"], high["think_ms"], high["pod.web.count"] = 200, 150, 4
			if name != "locust" {
				low["p99_ms"], high["p50_ms"] = 50, 100
			}
			steady[0].holds(t, low, 1e-3)
			steady[1].holds(t, high, 1e-3)
		})
	}
}

func TestAnOpenLoadHasItsRates(t *testing.T) {
	t.Parallel()
	random, text := rand.New(rand.NewPCG(3, 4)), new(strings.Builder)
	text.WriteString("timeStamp,elapsed,success\n")
	for now := 0.0; now < 600; now += random.ExpFloat64() / (50 + 100*math.Floor(now/300)) {
		fmt.Fprintf(text, "%d,200,true\n", epochMS+int(now*1000))
	}
	path := file(t, "open.csv", text.String())
	open, closed := importRows(t, "jmeter", path, "--open", "--steady"), importRows(t, "jmeter", path, "--steady")
	if len(open) != 2 || len(closed) != 2 {
		t.Fatalf("the rows are %v and %v", open, closed)
	}
	for i, rate := range []float64{50, 150} {
		open[i].holds(t, importedRow{"rate_rps": rate, "latency_ms": 200}, 0.03)
		closed[i].holds(t, importedRow{"users": rate * 0.2}, 0.03)
	}
}

func TestALongTestLosesNoRequest(t *testing.T) {
	t.Parallel()
	text := new(strings.Builder)
	text.WriteString("timeStamp,elapsed,success,allThreads\n")
	for i := range 250_000 { // more instants than are kept apart
		fmt.Fprintf(text, "%d,400,true,2\n", epochMS+i*200)
	}
	for _, row := range importRows(t, "jmeter", file(t, "soak.csv", text.String()))[1:] {
		row.holds(t, importedRow{"users": 2, "throughput_rps": 5, "latency_ms": 400}, 1e-6)
	}
}

// A visit is a node of a known call tree. Times are milliseconds.
type visit struct {
	service, name string
	wire, own     float64
	steps         [][]visit
}

type tracedSpan struct {
	trace, id, parent   int
	service, name, kind string
	start, end          float64
}

// A tracer records visits as instrumented services would, each on a clock of its own.
type tracer struct {
	spans   []tracedSpan
	traces  int
	totalMS float64
}

func (tr *tracer) request(v visit) {
	tr.traces++
	start := float64(100 * tr.traces)
	tr.totalMS += tr.serve(v, 0, start) - start
}

func (tr *tracer) open(parent int, service, name, kind string, start float64) (id int) {
	tr.spans = append(tr.spans, tracedSpan{tr.traces, len(tr.spans) + 1, parent, service, name, kind, start, 0})
	return len(tr.spans)
}

func (tr *tracer) serve(v visit, parent int, start float64) (end float64) {
	const skew = 7
	id := tr.open(parent, v.service, v.name, "server", start)
	end = start + v.own
	for _, step := range v.steps {
		sent := end
		for _, callee := range step {
			client := tr.open(id, v.service, "call", "client", sent)
			replied := tr.serve(callee, client, sent+skew) - skew + callee.wire
			tr.spans[client-1].end, end = replied, max(end, replied)
		}
	}
	tr.spans[id-1].end = end
	return end
}

type jsonObject = map[string]any

func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func hexID(id int) string { return fmt.Sprintf("%016x", id) }

func (tr *tracer) jaeger(t *testing.T) []string {
	data := make([]jsonObject, tr.traces)
	for _, s := range slices.Backward(tr.spans) {
		if data[s.trace-1] == nil {
			data[s.trace-1] = jsonObject{"spans": []jsonObject{}, "processes": jsonObject{}}
		}
		trace := data[s.trace-1]
		trace["processes"].(jsonObject)["p"+s.service] = jsonObject{"serviceName": s.service}
		trace["spans"] = append(trace["spans"].([]jsonObject), jsonObject{
			"traceID": hexID(s.trace), "spanID": hexID(s.id), "operationName": s.name, "processID": "p" + s.service,
			"startTime": epochMS*1000 + int(s.start*1000), "duration": int(s.end*1000) - int(s.start*1000),
			"references": []jsonObject{{"refType": "CHILD_OF", "traceID": hexID(s.trace), "spanID": hexID(s.parent)}},
			"tags":       []jsonObject{{"key": "span.kind", "value": s.kind}},
		})
	}
	return []string{"jaeger", file(t, "traces.json", jsonText(jsonObject{"data": data}))}
}

// otlp ties each server span to its client by a link, not as its child.
func (tr *tracer) otlp(t *testing.T) []string {
	var lines strings.Builder
	for _, s := range tr.spans {
		span := jsonObject{
			"traceId": hexID(s.trace), "spanId": hexID(s.id), "name": s.name, "kind": map[string]int{"server": 2, "client": 3}[s.kind],
			"startTimeUnixNano": fmt.Sprint(epochMS*1_000_000 + int(s.start*1e6)), "endTimeUnixNano": fmt.Sprint(epochMS*1_000_000 + int(s.end*1e6)),
		}
		if s.kind == "client" {
			span["parentSpanId"] = hexID(s.parent)
		} else {
			span["links"] = []jsonObject{{"traceId": hexID(s.trace), "spanId": hexID(s.parent)}}
		}
		resource := jsonObject{"attributes": []jsonObject{{"key": "service.name", "value": jsonObject{"stringValue": s.service}}}}
		lines.WriteString(jsonText(jsonObject{"resourceSpans": []jsonObject{{"resource": resource, "scopeSpans": []jsonObject{{"spans": []jsonObject{span}}}}}}) + "\n")
	}
	return []string{"otlp", file(t, "traces.jsonl", lines.String())}
}

func importScenario(t *testing.T, args ...string) (text string, layers properties.Layers) {
	t.Helper()
	text = command(t, nil, append([]string{"import"}, args...)...)
	return text, properties.Load(file(t, "imported.properties", text))
}

func TestAKnownCallTreeComesBack(t *testing.T) {
	t.Parallel()
	db := visit{"db", "get", 1, 2, nil}
	cart := visit{"cart", "read", 2, 4, [][]visit{{db}, {db}}}
	buy := visit{"shop", "POST /buy", 0, 6, [][]visit{{cart, {"stock", "check", 1, 20, nil}}, {db}}}
	var tr tracer
	for range 5 {
		for _, v := range []visit{buy, buy, buy, {"shop", "GET /", 0, 1, nil}} {
			tr.request(v)
		}
	}
	for _, args := range [][]string{tr.jaeger(t), tr.otlp(t)} {
		text, layers := importScenario(t, append(args, "--cpu-share", "25%")...)
		for _, line := range []string{
			"load.traced.rate = 10/s",
			"load.traced.mix = 75% shop-post-buy, 25% shop-get",
			"operation.shop-post-buy.calls = cart-read & stock-check, db-get",
			"operation.cart-read.calls = db-get, db-get",
			"operation.cart-read.cpu = 1ms",
			"operation.cart-read.delay = 5ms",
			"service.db.pods = db",
		} {
			if !strings.Contains(text, "\n"+line+"\n") {
				t.Errorf("%s lacks %q:\n%s", args[0], line, text)
			}
		}
		quickly(t, layers).near("operation.shop-post-buy.latency_mean_ms", 6+21+3, 0.005).near("load.traced.latency_mean_ms", 22.75, 0.01)
	}
}

func TestImportedTracesSimulateToTheirMean(t *testing.T) {
	t.Parallel()
	leaf := func(service string, own float64) visit { return visit{service, "get", 0.2, own, nil} }
	var nested func(r *rand.Rand, depth int) visit
	nested = func(r *rand.Rand, depth int) visit {
		v := leaf(fmt.Sprint("s", r.IntN(4)), 3*r.ExpFloat64())
		for range r.IntN(depth + 1) {
			v.steps = append(v.steps, nil)
			for range 1 + r.IntN(2) {
				v.steps[len(v.steps)-1] = append(v.steps[len(v.steps)-1], nested(r, depth-1))
			}
		}
		return v
	}
	for name, draw := range map[string]func(r *rand.Rand) visit{
		"independent branches": func(r *rand.Rand) visit {
			return visit{"web", "/", 0, 0.1, [][]visit{{leaf("a", 10*r.ExpFloat64()), leaf("a", 10*r.ExpFloat64()), leaf("b", 20*r.Float64())}}}
		},
		"branches that move together": func(r *rand.Rand) visit {
			slow := 10 * r.ExpFloat64()
			return visit{"web", "/", 0, 0.1, [][]visit{{leaf("a", slow), leaf("b", slow), leaf("c", slow)}}}
		},
		"a callee that is slow for one caller": func(r *rand.Rand) visit {
			i := r.IntN(2)
			return visit{"web", fmt.Sprint("/", i), 0, 0.1, [][]visit{{leaf("db", float64(1+50*i))}}}
		},
		"any calls, with cycles": func(r *rand.Rand) visit { return nested(r, 3) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var tr tracer
			random := rand.New(rand.NewPCG(5, 6))
			for range 600 {
				tr.request(draw(random))
			}
			_, layers := importScenario(t, tr.jaeger(t)...)
			quickly(t, layers).near("load.traced.latency_mean_ms", tr.totalMS/float64(tr.traces), 0.025)
		})
	}
}

func TestNamesFromTracesStayNames(t *testing.T) {
	t.Parallel()
	var tr tracer
	names := []string{"a.b", "A B", "a_b", "", "traced", "x\ninclude = " + os.DevNull, `\`, "a, b & c # d", "İ订单\u2028", strings.Repeat("long ", 99)}
	for _, name := range names {
		tr.request(visit{cmp.Or(name, "%"), name, 0, 5, nil})
	}
	text, layers := importScenario(t, tr.jaeger(t)...)
	if strings.Count(text, "\nservice.") != len(names) || strings.Contains(text, "\ninclude") {
		t.Errorf("the scenario is:\n%s", text)
	}
	quickly(t, layers).near("load.traced.latency_mean_ms", 5, 0.01)
}
