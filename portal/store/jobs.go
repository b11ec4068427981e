package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/riverqueue/river/riverdriver"
)

// Queued notes that the transaction adds a job to a queue, whose workers then hear of it at the commit.
func (tx Tx) Queued(queue string) { *tx.queues = append(*tx.queues, queue) }

// localJobs tells River of new jobs directly. Its own driver for SQLite looks for news every
// 50 ms, for the sake of other processes. Word that is lost only leaves a job to the next poll.
type localJobs struct {
	riverdriver.Driver[*sql.Tx]
	queued chan string
}

func (localJobs) SupportsListenNotify() bool { return false }

func (d localJobs) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return localListener{d.Driver.GetListener(params), d.queued}
}

type localListener struct {
	riverdriver.Listener
	queued chan string
}

func (l localListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case queue := <-l.queued:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, queue)}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// announce does nothing on PostgreSQL, which has no channel because it notifies by itself.
func (db *DB) announce(queues []string) {
	for _, queue := range queues {
		select {
		case db.queued <- queue:
		default:
		}
	}
}
