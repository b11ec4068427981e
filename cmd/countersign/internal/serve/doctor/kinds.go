package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"countersign/catalog"
	"countersign/portal/company"
	"countersign/portal/status"
)

// Kinds checks that a cluster has a CRD for each kind of object that its environment's templates write.
func Kinds(cluster *status.Cluster, templates []*catalog.Template, offered company.OfferedFunc) Check {
	return newCheck("CRDs of "+cluster.Name, func(ctx context.Context, r *report) {
		environment := company.EnvironmentOfCluster(cluster.Name)
		writtenBy := map[catalog.WrittenKind][]string{}
		for _, template := range templates {
			for _, kind := range template.ObjectKinds {
				if offered(template, "", environment) && !slices.Contains(writtenBy[kind], template.Name) {
					writtenBy[kind] = append(writtenBy[kind], template.Name)
				}
			}
		}
		inOrder := func(a, b catalog.WrittenKind) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
		for _, kind := range slices.SortedFunc(maps.Keys(writtenBy), inOrder) {
			served, err := cluster.Serves(ctx, kind.APIVersion, kind.Kind)
			what := fmt.Sprintf("%s (%s)", kind.Kind, kind.APIVersion)
			names := english.WordSeries(writtenBy[kind], "and")
			switch {
			case err != nil:
				r.warn(fmt.Sprintf("The cluster could not be asked for %s: %v.", what, err),
					"Check the environment's cluster, and run doctor again.")
				return
			case served:
			case kind.Optional:
				r.pass("The cluster does not serve %s, which %s can write with some settings or variables.", what, names)
			default:
				r.warn(fmt.Sprintf("The cluster does not serve %s, which %s cannot do without. "+
					"One such object stops its whole folder from being applied.", what, names),
					"Install its controller, or leave the template out of catalog.templates.")
			}
		}
		if len(r.findings) == 0 {
			r.pass("The cluster serves each kind that its templates name.")
		}
	})
}
