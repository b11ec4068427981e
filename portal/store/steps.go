package store

import (
	"time"

	"gorm.io/gorm"
)

// Steps lists the steps of the requests, each request's in order.
func (r Reader) Steps(requests ...string) ([]Step, error) {
	return all[Step](r.db.Where("request_id IN ?", requests).Order("number"))
}

// SaveStep inserts or updates a step.
func (tx Tx) SaveStep(step Step) error { return upsertAll(tx, step) }

// StepsAt lists the steps whose branch is at a commit, or that merged as that commit.
func (r Reader) StepsAt(commit string) ([]Step, error) {
	return all[Step](r.db.Where("head = ? OR landed = ?", commit, commit))
}

func (r Reader) unfinishedSteps(repository string) *gorm.DB {
	return r.db.Joins("JOIN requests ON requests.id = steps.request_id").
		Where("steps.state IN ? AND requests.repository = ?", []StepState{StepActive, StepMerging}, repository)
}

func (r Reader) publishedSteps(repository string) *gorm.DB {
	return r.unfinishedSteps(repository).Where("steps.mr_url <> '' AND steps.landed = ''")
}

// PublishedSteps lists the steps that have an open merge request in the repository.
func (r Reader) PublishedSteps(repository string) ([]Step, error) {
	return all[Step](r.publishedSteps(repository))
}

// StepsToMerge lists up to limit steps that have an open merge request, and whose request is in a state and has no
// obstacle. The earliest approved comes first.
func (r Reader) StepsToMerge(repository, state string, limit int) ([]Step, error) {
	return all[Step](r.publishedSteps(repository).
		Where("steps.state = ? AND steps.number = requests.step", StepActive).
		Where("requests.state = ? AND requests.obstacle = ''", state).Order("requests.approved_at").Limit(limit))
}

// BuiltSteps lists the steps in the repository that have a commit, and have not merged.
func (r Reader) BuiltSteps(repository string) ([]Step, error) {
	return all[Step](r.unfinishedSteps(repository).Where("steps.head <> '' AND steps.landed = ''"))
}

// StepsNextToMerge lists the steps that became the next to merge after a time.
func (r Reader) StepsNextToMerge(repository string, after time.Time) ([]Step, error) {
	return all[Step](r.unfinishedSteps(repository).Where("steps.turn_at > ?", after).Order("steps.turn_at"))
}
