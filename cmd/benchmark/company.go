package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"countersign/portal/demo"
	"countersign/portal/portaltest/dbsize"
	"countersign/portal/store"
)

// smallCompany is the number of resources that the large company is compared with.
const smallCompany = 100

// deployment is a demo's data: its folder and, unless it uses SQLite, its database on a server.
type deployment struct {
	dir      string
	postgres postgresServer
	database string
}

func (d deployment) start(ctx context.Context, binary string) (*process, error) {
	if d.postgres == "" {
		return startPortal(ctx, binary, d.dir)
	}
	return startPortal(ctx, binary, d.dir, "--benchmark-postgres", d.postgres.addressOf(d.database))
}

func (d deployment) tableSizes(ctx context.Context) (dbsize.Sizes, error) {
	if d.postgres == "" {
		return dbsize.OfSQLite(ctx, databasePath(d.dir))
	}
	return dbsize.OfPostgres(ctx, d.postgres.addressOf(d.database))
}

// loseDatabase leaves the deployment with no data in its database.
func (d *deployment) loseDatabase(ctx context.Context) (err error) {
	if d.postgres != "" {
		d.postgres.drop(d.database)
		d.database, err = d.postgres.create(ctx, emptyDatabase)
		return err
	}
	for _, file := range databaseFiles(d.dir) {
		if err := os.RemoveAll(file); err != nil {
			return err
		}
	}
	return nil
}

func (d *deployment) remove() {
	if d.postgres != "" {
		d.postgres.drop(d.database)
	}
	_ = os.RemoveAll(d.dir) // The whole scratch folder is removed at the end.
}

// prepareCompany generates a company unless an earlier run has, and brings its databases up to date. With -postgres,
// the result has the same rows in its SQLite file and on the server.
func (b benchmark) prepareCompany(ctx context.Context, resources int) (deployment, error) {
	original := deployment{dir: filepath.Join(b.data, fmt.Sprint("company-", resources)), postgres: b.postgres}
	complete := original.dir + ".complete"
	if _, err := os.Stat(complete); err != nil {
		if err := b.generateCompany(ctx, original.dir, resources); err != nil {
			return deployment{}, err
		}
		if err := os.WriteFile(complete, nil, 0o600); err != nil {
			return deployment{}, err
		}
	}
	if err := migrate(ctx, store.OpenSQLite, databasePath(original.dir)); err != nil || b.postgres == "" {
		return original, err
	}
	// The commit in the name ties the database to this folder's repository.
	commit, err := git(ctx, remotePath(original.dir), "rev-parse", demo.Branch).Output()
	if err != nil {
		return deployment{}, err
	}
	original.database = fmt.Sprintf("%s%d_%.8s", demo.BenchmarkDatabasePrefix, resources, commit)
	return original, b.postgres.importOnce(ctx, original.database, databasePath(original.dir))
}

func (b benchmark) generateCompany(ctx context.Context, dir string, resources int) error {
	remote, err := b.generatedRepository(ctx, usualHistory(resources))
	if err != nil {
		return err
	}
	log.Printf("generating a company of %d resources", resources)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.CopyFS(remotePath(dir), os.DirFS(remote)); err != nil {
		return err
	}
	if err := generatePastRequests(ctx, b.binary, dir, resources); err != nil {
		return err
	}
	// A copy of the folder could not use this clone, because its remote has another path.
	return os.RemoveAll(clonePath(dir))
}

// copyOf returns a copy of a company that a run may change. It uses SQLite if postgres is "".
func (b benchmark) copyOf(ctx context.Context, original deployment, postgres postgresServer) (*deployment, error) {
	d := &deployment{dir: filepath.Join(b.scratch, "run"), postgres: postgres}
	from, to := original.dir, d.dir
	if postgres != "" {
		from, to = remotePath(from), remotePath(to)
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return nil, err
	}
	// Flush the copy to disk now, so that it does not slow the portal while that is being measured.
	err := exec.CommandContext(ctx, "sync").Run()
	if err == nil && postgres != "" {
		d.database, err = postgres.create(ctx, original.database)
	}
	return d, err
}

func remotePath(dir string) string   { return filepath.Join(dir, "infra.git") }
func clonePath(dir string) string    { return filepath.Join(dir, "clone") }
func databasePath(dir string) string { return filepath.Join(dir, "countersign.db") }
