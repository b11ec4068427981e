package template

host_field := "host" if input.inputs.host

else := "name"

host := input.inputs[host_field]

zone := input.variables.dns_zone

deny contains {
	"rule": "record.whole_zone",
	"message": "This record would speak for the whole zone, which all teams share.",
	"field": host_field,
	"fix": "Put it under a name of your own, such as shop or *.shop.",
	"waivable": true,
} if speaks_for_the_zone

speaks_for_the_zone if host == zone

# Such as * and _acme-challenge, which proves ownership of the zone to certificate authorities.
speaks_for_the_zone if regex.match(`^(\*|([^.]+\.)*_[^.]*)$`, trim_suffix(host, concat("", [".", zone])))

warn contains {
	"rule": "record.outside_target",
	"message": "The record points outside the zone. Whoever controls that name can serve content under yours.",
	"field": "target",
	"fix": "Delete this record before you give up what it points to.",
} if {
	target := lower(trim_suffix(input.inputs.target, "."))
	not endswith(concat("", [".", target]), concat("", [".", zone]))
}
