package mec

import (
	"cmp"
	"slices"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/extensions/mec/internal/coverage"
	"github.com/virga-sim/virga/extensions/mec/internal/mobility"
	"github.com/virga-sim/virga/extensions/mec/internal/sites"
	"github.com/virga-sim/virga/framework/prose"
	"github.com/virga-sim/virga/framework/scenario"
)

const metresPerSecond = 1 / 3.6 // in one km/h

func (p *plan) readTrace(w *scenario.World, set mobilitySettings, frame *geo.Frame) {
	options := mobility.Options{Frame: frame, Start: set.Start, Duration: w.Duration(), Users: set.Users, TopSpeed: set.TopSpeed * metresPerSecond}
	if set.Pick {
		options.Pick = w.Stream(set.Key("pick"))
	}
	var err error
	p.askedUsers = set.Users
	if p.trace, err = mobility.Read(string(set.File), options); err != nil {
		set.Refuse("file", "%w", err)
	}
}

func (p *plan) movement(w *scenario.World, set mobilitySettings) mobility.Movement {
	if p.trace != nil {
		return p.trace
	}
	var places []geo.Point
	for _, site := range p.sites {
		reach := geo.Point{X: site.Radius, Y: site.Radius}.Times(0.25)
		places = append(places, site.At.Plus(reach), site.At.Minus(reach))
	}
	return mobility.Generate(cmp.Or(set.Users, usualUsers), geo.Bulk(places), set.Speed.Times(metresPerSecond), w.Stream("mobility"))
}

// placeServers generates the sites if no file has them, and gives them their radii and servers.
func (p *plan) placeServers(w *scenario.World, frame *geo.Frame) {
	if p.sites == nil {
		box, given := frame.Box()
		if !given && p.trace != nil {
			box, given = p.trace.Bounds(), true
		}
		if !given {
			box = sites.City(cmp.Or(p.set.Servers, usualSites))
		}
		p.sites = sites.Generate(cmp.Or(p.set.Servers, min(sites.CountFor(box), maxSitesOverTrace)), box, w.Stream(p.set.Key("sites")))
	}
	radii := w.Stream(p.set.Key("radius"))
	for i := range p.sites {
		p.sites[i].Radius = cmp.Or(p.sites[i].Radius, max(p.set.Radius.Draw(radii), 1e-3))
	}
	p.hosts, p.siteIndex = p.sites, index(p.sites)
	p.serverIndex = p.siteIndex
	if p.set.Servers > len(p.sites) {
		p.set.Refuse("servers", "is more than the %s that count", prose.Count(len(p.sites), "site"))
	} else if p.set.Servers > 0 && p.set.Servers < len(p.sites) {
		p.hosts = nil
		// The first of one shuffle, so that a smaller choice is part of a larger.
		for _, site := range slices.Sorted(slices.Values(w.Stream(p.set.Key("servers")).Perm(len(p.sites))[:p.set.Servers])) {
			p.hosts = append(p.hosts, p.sites[site])
		}
		p.serverIndex = index(p.hosts)
	}
}

func index(all []sites.Site) *coverage.Index {
	discs := make([]coverage.Disc, len(all))
	for i, site := range all {
		discs[i] = coverage.Disc{At: site.At, Radius: site.Radius, ID: i}
	}
	return coverage.New(discs)
}
