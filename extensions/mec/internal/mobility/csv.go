package mobility

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/virga-sim/virga/extensions/mec/geo"
	"github.com/virga-sim/virga/properties/input"
	"github.com/virga-sim/virga/properties/table"
)

// Of several headings the first wins, so a row's own id yields to that of its user.
const (
	userHeadings = "user_id|user|uid|vehicle_id|vehicle|taxi_id|taxi|cab_id|cab|driver_id|device_id|device|" +
		"person_id|person|node_id|node|agent_id|ue_id|track_id|trajectory_id|trip_id|id|name"
	timeHeadings = "timestamp|datetime|time|time_utc|timestamp_utc|unix_time|epoch|ts|t|" +
		secondsHeadings + "|" + millisecondsHeadings + "|date"
	secondsHeadings      = "time_s|timestamp_s|time_sec|time_seconds|seconds"
	millisecondsHeadings = "time_ms|timestamp_ms|epoch_ms"
)

// Passing over a column like these would silently merge all users, or make them stand still.
var (
	likeUser = regexp.MustCompile(`(?i:[_ .-]id$|^id[_ .-])|[a-z]I[dD]$`)
	likeTime = regexp.MustCompile(`(?i)time|date|[_ ]at$`)
)

type tableReader struct {
	rows     *geo.Table
	log      *logbook
	user     table.Column
	time     table.TimeColumn
	fileUser string
}

// readTable reads rows of user, time and place. Without times, users stand still.
func readTable(path string, log *logbook) error {
	rows, err := geo.OpenTable(path, log.Frame, userHeadings, timeHeadings)
	if err != nil {
		return err
	}
	defer rows.Close()
	r := tableReader{rows, log, rows.Column(userHeadings), findTime(rows), userOf(path)}
	if err := cmp.Or(r.checkHeadings(), log.expect(r.time.Time >= 0)); err != nil {
		return input.Origin{File: path}.Errorf("%v", err)
	}
	return rows.Each(r.readRow)
}

func findTime(rows *geo.Table) table.TimeColumn {
	found := table.TimeColumn{Time: rows.Column(timeHeadings), Date: rows.Column("date|day")}
	switch found.Time {
	case rows.Column(secondsHeadings):
		found.Unit = time.Second
	case rows.Column(millisecondsHeadings):
		found.Unit = time.Millisecond
	}
	return found
}

func (r *tableReader) checkHeadings() error {
	const doubt = "is %s the %s? If so name that column %s, and if not remove it"
	if like := r.rows.ColumnFunc(likeTime.MatchString); like >= 0 && r.time.Time < 0 {
		return fmt.Errorf(doubt, input.Quote(r.rows.Heading(like)), "time of each fix", "time")
	}
	if like := r.rows.ColumnFunc(likeUser.MatchString); like >= 0 && r.user < 0 && r.time.Time >= 0 {
		return fmt.Errorf(doubt, input.Quote(r.rows.Heading(like)), "user", "user")
	}
	return nil
}

func (r *tableReader) readRow() error {
	place, known, err := r.rows.Place()
	user := r.rows.Text(r.user)
	switch {
	case !known:
		r.log.skipNowhere()
		return err
	case user == "" && r.user >= 0:
		return errors.New(r.rows.Heading(r.user) + " is empty; give it a name, or remove the row")
	case r.time.Time < 0:
		return r.stand(user, place)
	case !r.rows.Has(r.time.Time):
		r.log.skipUntimed()
		return nil
	}
	at, err := r.rows.Time(r.time)
	if err != nil {
		return err
	}
	return r.log.add(cmp.Or(user, r.fileUser), entry{at, place})
}

func (r *tableReader) stand(user string, place geo.Coordinates) error {
	if user == "" {
		user = fmt.Sprintf("user-%07d", len(r.log.users)) // so that the first by name are the first rows
	}
	if r.log.byName[user] != nil {
		return fmt.Errorf("the user %s has an earlier row, but no column is named time", input.Quote(user))
	}
	return r.log.add(user, entry{place: place})
}
