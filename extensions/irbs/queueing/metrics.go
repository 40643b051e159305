package queueing

import "github.com/virga-sim/virga/framework/metrics"

// metrics sums up the visits, at so many requests a second.
func (s *solver) metrics(throughput float64) metrics.Values {
	values, weights := metrics.Values{}, map[string]float64{}
	mean := func(name string, v *visit, seconds float64) {
		values[name] += 1000 * v.share * seconds
		weights[name] += v.share
	}
	replies := func(owner string, v *visit) {
		values[owner+".throughput_rps"] += throughput * v.share
		values[owner+".error_pct"] = 0
		mean(owner+".latency_mean_ms", v, v.latency())
	}
	for i := range s.visits {
		v := &s.visits[i]
		rate, service := throughput*v.share, "service."+v.Service.Name
		if load := "load." + v.load.Name; v.isFirst {
			replies(load, v)
			values[load+".sent_rps"] += rate
		}
		if v.Operation != "" {
			replies("operation."+v.Operation, v)
		}
		replies(service, v)
		mean(service+".self_mean_ms", v, v.latency()-v.away)
		mean(service+".deferral_mean_ms", v, v.deferral)
		mean(service+".cpu_mean_ms", v, v.compute)
		mean(service+".network_mean_ms", v, v.network)
		mean(service+".delay_mean_ms", v, v.Delay)
		values[service+".processing_mean"] += rate * v.held
		values[service+".deferred_mean"] += rate * v.deferral
		if pods := v.Service.Pods; v.cpu != nil {
			values[service+".cpu_cores"] += rate * v.CPU / pods.Speed * v.cpu.slowing
			used := 100 * throughput * v.cpu.load() * v.cpu.slowing
			values[service+".cpu_pct"], values["pod."+pods.Name+".cpu_pct"] = used, used
		}
		if v.Link != nil {
			for direction, bits := range map[string]float64{".inbound": v.Request, ".outbound": v.Response} {
				values["link."+v.Link.Name+direction+"_mbps"] += rate * bits / 1e6
				values["link."+v.Link.Name+direction+"_pct"] += 100 * rate * bits / v.Link.Bandwidth
			}
		}
	}
	for name, weight := range weights {
		values[name] /= weight
	}
	return values
}
