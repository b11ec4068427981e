// Package simulation holds a seeded test of the whole portal. People request, revise,
// approve, cancel and delete while others push, the forge fails and the portal restarts.
// What then stands in git is checked against a ledger that the test keeps for itself.
//
// A seed fixes the actions and the faults, and not how the portal's jobs interleave with them.
package simulation
