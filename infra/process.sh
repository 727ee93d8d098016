# shellcheck shell=bash
# Sourced: runs programs in the background and ends them. NAME is a path, to which .pid and .log are added.

fail() { echo "error: $1" >&2 && exit 1; }

# Others can write in the parent, so a folder that is already there must be ours.
private_folder() {
  mkdir -m 711 "$1" 2>/dev/null || [[ -d $1 && -O $1 && ! -L $1 ]] || fail "$1 cannot be made, or is someone else's"
}

# identity PID: tells a live process from any other that had or will have its id. Fails if it has ended.
identity() {
  local stat fields
  read -r stat 2>/dev/null <"/proc/$1/stat" || return 1
  read -ra fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z || ${fields[17]} -gt 1 ]] && echo "${fields[19]} $(</proc/sys/kernel/random/boot_id)"
}

# running NAME: prints the id of the process if it is still the one that was started.
running() {
  local pid recorded
  read -r pid recorded 2>/dev/null <"$1.pid" && [[ $recorded && $(identity "$pid") == "$recorded" ]] && echo "$pid"
}

# detach NAME COMMAND...: the command gets a process group of its own and none of the caller's open files.
detach() {
  (
    exec </dev/null >>"$1.log" 2>&1
    for path in "/proc/$BASHPID/fd/"*; do
      fd=${path##*/}
      ((fd <= 2)) || exec {fd}>&-
    done
    exec setsid "${@:2}"
  ) &
  echo "$! $(identity $!)" >"$1.pid"
  disown
}

# await NAME CHECK...: returns once the check passes, or fails with the end of the log.
await() {
  local deadline=$((SECONDS + 180)) said
  until said=$("${@:2}" 2>&1) && running "$1" >/dev/null; do
    if ! running "$1" >/dev/null || ((SECONDS > deadline)); then
      tail -n 25 "$1.log" >&2
      fail "${1##*/} did not start; its log is $1.log${said:+$'\n'$said}"
    fi
    sleep 0.25
  done
}

# kill_now NAME: kill -9, children included. The parent is frozen first, so that it neither forks nor sees them die.
kill_now() {
  local pid pids
  if pid=$(running "$1") && kill -STOP "$pid"; then
    mapfile -t pids < <(pgrep -P "$pid")
    pids+=("$pid")
    kill -KILL "${pids[@]}" 2>/dev/null || true
    for pid in "${pids[@]}"; do
      while identity "$pid" >/dev/null; do sleep 0.05; done
    done
  fi
  rm -f "$1.pid"
}

# end NAME SIGNAL SECONDS: asks the process to end, and kills it when the time is up.
end() {
  local pid deadline=$((SECONDS + $3))
  if pid=$(running "$1") && kill "-$2" "$pid"; then
    while running "$1" >/dev/null && ((SECONDS < deadline)); do sleep 0.1; done
  fi
  kill_now "$1"
}
