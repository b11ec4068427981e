package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"countersign/portal/company"
)

// Teams lists the resources whose team is not in the configuration. It reads the inventory that serve keeps.
func Teams(c *company.Company, database Database) Check {
	return newCheck("teams", func(ctx context.Context, r *report) {
		byTeam, err := resourcesWithoutTeam(ctx, c, database)
		if err != nil {
			return // There may be no inventory yet, and the database has its own check.
		}
		for _, team := range slices.Sorted(maps.Keys(byTeam)) {
			const mostListed = 20
			resources := byTeam[team]
			listed := strings.Join(resources[:min(len(resources), mostListed)], "\n")
			if len(resources) > mostListed {
				listed += "\nTo see them all, run: countersign resource list --without-team --all"
			}
			r.warn(fmt.Sprintf("Team %s no longer exists, and still has %s that nobody can change:\n%s",
				team, english.Plural(len(resources), "resource", ""), listed),
				fmt.Sprintf("If it was renamed, add formerly: [%s] to the team with the new name. Otherwise have an admin "+
					"request each transfer on the admin page. If no team can receive one, add the team back to delete it.", team))
		}
		if len(byTeam) == 0 {
			r.pass("Every resource belongs to a team that is configured.")
		}
	})
}

func resourcesWithoutTeam(ctx context.Context, c *company.Company, database Database) (map[string][]string, error) {
	db, err := database()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx,
		"SELECT team, id, template, name, environment FROM resources WHERE NOT removed ORDER BY name, id")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	byTeam := map[string][]string{}
	for rows.Next() {
		var team, id, template, name, environment string
		if err := rows.Scan(&team, &id, &template, &name, &environment); err != nil {
			return nil, err
		}
		if !c.HasTeam(team) {
			byTeam[team] = append(byTeam[team], fmt.Sprintf("%s %s in %s (%s)", template, name, environment, id))
		}
	}
	return byTeam, rows.Err()
}
