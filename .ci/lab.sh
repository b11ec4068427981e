# Installs and starts the real servers and programs that the e2e tests use.
# .ci/run sources this file, after setting $lab and $scratch to empty folders, for the programs and for their data.

export PATH="$PATH:$lab/tools/bin:$lab/lint/bin:$lab/terraform/bin"
export COUNTERSIGN_CRDS="${COUNTERSIGN_CRDS:-$PWD/../shared/crds}" COUNTERSIGN_PROVIDERS="$lab/terraform/plugins"
export COUNTERSIGN_AXE="$lab/axe/node_modules/axe-core/axe.min.js"
export CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true
# The linter's cache names files by their full path. Entries from a clone that has since been removed make it report
# generated files, so each run has a cache of its own.
export GOLANGCI_LINT_CACHE="$lab/lint-cache"
postgres_url="postgres://postgres@127.0.0.1:21040/postgres?sslmode=disable"

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

conda_forge() { micromamba create -q -y -c conda-forge -p "$lab/$1" "${@:2}"; }

install_programs() {
	as_root apt-get update -qq &&
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
			chromium fonts-inter fonts-dejavu-core postgresql sqlite3 openssh-client gnupg >/dev/null &&
		npm install --silent --prefix "$lab/axe" --ignore-scripts --no-audit --no-fund --no-update-notifier axe-core@4.14.1 &&
		conda_forge lint --no-deps golangci-lint=2.12.2 goreleaser &&
		conda_forge tools gitea=1.25.5 kubernetes-server=1.34 kubernetes-client=1.34 etcd kustomize kubernetes-helm mailpit \
			actionlint shellcheck jq &&
		conda_forge terraform opentofu terragrunt terraform-provider-aws moto flask flask-cors check-jsonschema
}

# PostgreSQL refuses to run as root.
postgres() {
	local programs=(/usr/lib/postgresql/*/bin)
	if ((EUID == 0)); then
		(cd / && runuser -u postgres -- "${programs[-1]}/$1" "${@:2}")
	else
		"${programs[-1]}/$1" "${@:2}"
	fi
}

start_postgres() {
	mkdir "$scratch/postgres"
	if ((EUID == 0)); then chown postgres "$scratch/postgres"; fi
	postgres initdb -D "$scratch/postgres" -U postgres -A trust -N -E UTF8 >/dev/null &&
		postgres pg_ctl -D "$scratch/postgres" -l "$scratch/postgres/log" -w -o "-h 127.0.0.1 -p 21040 -k '' -F -N 500" start
}

stop_postgres() {
	if [[ -f $scratch/postgres/postmaster.pid ]]; then postgres pg_ctl -D "$scratch/postgres" -m immediate stop; fi
}
