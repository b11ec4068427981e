package store_test

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"countersign/portal/portaltest"
	"countersign/portal/store"
)

func TestATransactionThatFailsChangesNothing(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	failure := errors.New("changed my mind")
	err := db.Write(t.Context(), func(tx store.Tx) error {
		must(t, tx.SaveRequest(&store.Request{ID: "a"}))
		must(t, tx.AddEvent(store.Event{Seq: 1, At: noon}))
		if _, err := tx.Request("a"); err != nil {
			t.Errorf("the transaction cannot read its own write: %v", err)
		}
		return failure
	})
	if !errors.Is(err, failure) {
		t.Fatalf("got %v, want the transaction's own error", err)
	}
	if _, err := db.Read(t.Context()).Request("a"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("reading the request gives %v", err)
	}
	last, err := db.Read(t.Context()).LastEvent()
	if err != nil || last.Seq != 0 {
		t.Errorf("the last event is %+v, %v", last, err)
	}
}

func TestALookupStartsNoQueryOnceItsContextHasEnded(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	r := openDB(t).Lookup(ctx)
	if _, err := r.Request("a"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("before the end, got %v", err)
	}
	cancel()
	if _, err := r.Request("a"); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end, got %v", err)
	}
	if r.Context().Done() != ctx.Done() {
		t.Error("work on the results cannot wait for the end")
	}
}

func TestWriteTransactionsRunOneAtATime(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	const writers = 20
	var group errgroup.Group
	for range writers {
		// If two of these overlapped, they would pick the same primary key.
		group.Go(func() error {
			return db.Write(t.Context(), func(tx store.Tx) error {
				last, err := tx.LastEvent()
				if err != nil {
					return err
				}
				return tx.AddEvent(store.Event{Seq: last.Seq + 1, At: noon})
			})
		})
	}
	must(t, group.Wait())
	last, err := db.Read(t.Context()).LastEvent()
	if err != nil || last.Seq != writers {
		t.Errorf("the last event is %+v, %v", last, err)
	}
}

func TestASnapshotDoesNotSeeLaterWrites(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	add := func(id string) {
		write(t, db, func(tx store.Tx) { must(t, tx.SaveRequest(&store.Request{ID: id})) })
	}
	check := func(r store.Reader, when, want string) {
		requests, err := r.Requests(store.RequestQuery{Everything: true}, 10)
		must(t, err)
		wantRows(t, when, requests, requestID, want)
	}
	add("a")
	must(t, db.Snapshot(t.Context(), func(r store.Reader) error {
		check(r, "at the start", "a")
		add("b")
		check(r, "after another transaction", "a")
		return nil
	}))
	check(db.Read(t.Context()), "outside the snapshot", "b a")
}

func TestALockExcludesOthersUntilItIsFreed(t *testing.T) {
	t.Parallel()
	db := openDB(t)
	unlock, err := db.Lock(t.Context(), "merge")
	must(t, err)
	unlockOther, err := db.Lock(t.Context(), "another name")
	must(t, err)
	unlockOther()

	impatient, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := db.Lock(impatient, "merge"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("taking a lock that is held gives %v", err)
	}
	unlock()
	unlock, err = db.Lock(t.Context(), "merge")
	must(t, err)
	unlock()
}

func TestASQLiteFileCannotBeOpenedTwice(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "a folder?#", "countersign.db")
	db, err := store.OpenSQLite(t.Context(), file)
	must(t, err)
	if _, err := store.OpenSQLite(t.Context(), file); !errors.Is(err, store.ErrInUse) {
		t.Errorf("opening it again gives %v", err)
	}
	must(t, db.Close())
	db, err = store.OpenSQLite(t.Context(), file)
	must(t, err)
	must(t, db.Close())
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "countersign.db")
	db, err := store.OpenSQLite(t.Context(), file)
	must(t, err)
	write(t, db, func(tx store.Tx) {
		_, err := tx.SQL().ExecContext(t.Context(),
			"INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)")
		must(t, err)
	})
	must(t, db.Close())
	_, err = store.OpenSQLite(t.Context(), file)
	if err == nil || !strings.Contains(err.Error(), "schema version 9999") {
		t.Errorf("opening it gives %v", err)
	}
}

// filled returns a T in which no field is zero, and every text is its own field's name.
func filled[T any]() (row T) {
	fill(reflect.ValueOf(&row).Elem(), "")
	return row
}

func fill(value reflect.Value, name string) {
	switch {
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(noon))
	case value.Kind() == reflect.String:
		value.SetString(name)
	case value.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(int64(len(name)))
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), name)
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), name)
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), value.Type().Field(i).Name)
		}
	}
}

// This fails if a field is added or renamed without a column to match.
func TestEveryFieldIsStillThereAfterReopening(t *testing.T) {
	t.Parallel()
	request := filled[store.Request]()
	step := filled[store.Step]()
	step.RequestID = request.ID
	resource := filled[store.Resource]()
	object := filled[store.Object]()
	object.ResourceID = resource.ID
	review := filled[store.AccessReview]()
	item := filled[store.AccessItem]()
	item.ReviewID = review.ID

	open := portaltest.NewDatabase(t)
	db := open()
	write(t, db, func(tx store.Tx) {
		must(t, tx.SaveRequest(new(request)))
		must(t, tx.SaveStep(step))
		must(t, tx.SaveResources(resource))
		must(t, tx.SaveObjects([]store.Object{object}))
		must(t, tx.SaveAccessReview(review, item))
	})
	must(t, db.Close())
	db = open()
	defer db.Close()

	r := db.Read(t.Context())
	requests, err := r.RequestsByID([]string{request.ID})
	must(t, err)
	steps, err := r.Steps(request.ID)
	must(t, err)
	resources, err := r.ResourcesByID([]string{resource.ID})
	must(t, err)
	objects, err := r.ObjectsOf([]string{resource.ID})
	must(t, err)
	items, err := r.AccessItems(review.ID, "")
	must(t, err)
	want := []any{request, step, resource, object, item}
	got := []any{requests[0], steps[0], resources[0], objects[0], items[0].AccessItem}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-saved +read:\n%s", diff)
	}
}

func TestASessionItemIsUsedOnceAndEndsWithItsSession(t *testing.T) {
	t.Parallel()
	write(t, openDB(t), func(tx store.Tx) {
		session := store.SealedSession{
			Session: store.Session{TokenHash: "session", ExpiresAt: noon.Add(time.Hour)}, Sealed: []byte("first"),
		}
		must(t, tx.AddSession(session, noon))
		evening := noon.Add(6 * time.Hour)
		for _, name := range []string{"used", "unused"} {
			item := store.SessionItem{NameHash: name, SessionHash: "session", Sealed: []byte("x"), ExpiresAt: evening}
			must(t, tx.AddSessionItem(item))
		}
		stored, err := tx.Session("session")
		if err != nil || !stored.ExpiresAt.Equal(evening) {
			t.Errorf("the session does not last as long as its items: %+v, %v", stored, err)
		}

		session.Sealed = []byte("second")
		for _, want := range []bool{true, false} {
			replaced, err := tx.ReplaceSession(session, []byte("first"))
			if err != nil || replaced != want {
				t.Errorf("replacing the session gives %t, %v, want %t", replaced, err, want)
			}
		}

		must(t, tx.RemoveSessionItem("used"))
		if err := tx.RemoveSessionItem("used"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("using an item again gives %v", err)
		}
		_, err = tx.SessionItem("unused", noon)
		must(t, err)
		if _, err := tx.SessionItem("unused", evening); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("reading an expired item gives %v", err)
		}
		must(t, tx.RemoveSession("session"))
		if _, err := tx.SessionItem("unused", noon); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("reading an item of a session that has ended gives %v", err)
		}
	})
}
