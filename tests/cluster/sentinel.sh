# shellcheck shell=bash disable=SC2034,SC2154 # hosts.sh has the variables.
# A primary, two replicas and three Sentinels, for scripts/test-world.

start_store() {
    local port
    start_redis 6001
    for port in 6002 6003; do start_redis "$port" --replicaof "$store_address" 6001; done
    await "the replicas" redis_says 6001 'slave1:*state=online' INFO replication
    for port in 26001 26002 26003; do
        cat >"$folder/sentinel-$port.conf" <<EOF
bind $store_address
port $port
protected-mode no
logfile $folder/sentinel-$port.log
sentinel announce-ip $store_address
sentinel monitor main $store_address 6001 2
sentinel down-after-milliseconds main 2000
sentinel failover-timeout main 5000
EOF
        redis-server "$folder/sentinel-$port.conf" --sentinel &
        disown
    done
    for port in 26001 26002 26003; do await "the Sentinels" redis_says "$port" 'OK 3' SENTINEL CKQUORUM main; done
    redis_url="redis+sentinel://$store_address:26001,$store_address:26002,$store_address:26003/main"
}

primary_port() { ask_redis 26001 SENTINEL GET-MASTER-ADDR-BY-NAME main | tail -n 1; }

primary_is_not() { [[ $(primary_port) != "$1" ]]; }

upset_store() {
    local old
    say "Redis is failed over by hand, while the old primary still takes writes"
    await "the failover to begin" redis_says 26001 OK SENTINEL FAILOVER main
    await "a new primary" primary_is_not 6001
    expect_a_match
    old=$(primary_port)
    await "the old primary to follow" redis_says "$old" 'slave1:*state=online' INFO replication

    say "the primary is killed"
    kill_redis "$old"
    await "a new primary" primary_is_not "$old"
}
