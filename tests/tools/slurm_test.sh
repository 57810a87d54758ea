#!/usr/bin/env bash
# Submits a sweep with the program $1 to a Slurm of one node, which it starts on loopback and stops.
# One task is requeued on the way, as a pre-emption would, and must go on from its checkpoint.
set -euo pipefail
linkloop=$1
PATH=$PATH:/usr/sbin
scratch=$(mktemp -d)
cd "$scratch"
chmod 755 .
export SLURM_CONF=$scratch/slurm.conf

finish() {
  local status=$?
  ((status == 0)) || tail -n 20 ./*.log "the run"/shards/*.log
  timeout 10 scancel --me || true
  jobs -p | xargs -r kill || true
  wait
  rm -rf "$scratch"
  exit $status
}
trap finish EXIT

await() {
  for _ in $(seq 2400); do
    eval "$1" && return
    sleep 0.05
  done
  echo "Gave up waiting for: $1" >&2
  return 1
}

read -r controller_port node_port < <(python3 -c '
import socket
both = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(one.getsockname()[1] for one in both))')
mkdir state spool
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
END
mungekey --create --keyfile=munge.key
munged --foreground --force --key-file=munge.key --socket="$scratch/munge.socket" \
  --pid-file=munged.pid --seed-file=munged.seed 2>munged.log &
await '[[ -S munge.socket ]]'
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N node >slurmd.log 2>&1 &
await '[[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]'

"$linkloop" generate --events 60000 --out "it's a log.csv"
study=(--events "it's a log.csv" --predictors cbcf --sweep accept=0.02,0.1 --replicates 2)
"$linkloop" submit --shards 2 --sbatch=--time=10 --sbatch=--array=%2 "${study[@]}" \
  --out "the run" | tee submitted
task=$(grep -oE 'job [0-9]+' submitted | head -n 1 | cut -d ' ' -f 2)_0

await '[[ -s "the run/shards/0/journals/arm-1-replicate-0.pb" ]]'
# Slurm holds the task back for cred_expire seconds; started sooner, it would be killed as revoked.
scontrol requeue "$task"
await '[[ -z $(squeue --noheader) ]]'

grep 'stopped' "the run/shards/0.log"
grep -E 'resumed +with [0-9]+ rows' "the run/shards/0.log"
"$linkloop" run "${study[@]}" --out whole >/dev/null
cmp whole/trace.csv "the run/trace.csv"
[[ -s "the run/report.html" ]]

"$linkloop" submit --shards 2 "${study[@]}" --out "the run" --resume --seed 2 2>refusal && exit 1
grep 'seed: 1, not 2' refusal

# The user's dependency must not replace the merge's own, nor their array make the merge one.
first=$(sbatch --parsable --hold --wrap=true)
SBATCH_ARRAY_INX=0-5 "$linkloop" submit --shards 2 --sbatch=-Qa0-1%1 --sbatch=--dep \
  --sbatch="afterok:$first" "${study[@]}" --out later
squeue --noheader --format='%j %K %E' | tee queue
grep "^linkloop 0-1%1 afterok:$first" queue
grep "^linkloop-merge N/A afterany:$((first + 1))" queue

# MaxArraySize is 1001 by default.
"$linkloop" submit --shards 1001 --sbatch=--hold "${study[@]}" --out widest
"$linkloop" submit --shards 1002 "${study[@]}" --out too-wide 2>refusal && exit 1
grep MaxArraySize refusal
