# shellcheck shell=bash disable=SC2034,SC2154 # hosts.sh has the variables.
# A Cluster of three shards with a replica each, for scripts/test-world.

cluster_ports=(7001 7002 7003 7004 7005 7006)

start_store() {
    local port
    for port in "${cluster_ports[@]}"; do start_redis "$port" --cluster-enabled yes --cluster-node-timeout 2000; done
    redis-cli --cluster create "${cluster_ports[@]/#/$store_address:}" --cluster-replicas 1 --cluster-yes >"$folder/cluster.log"
    for port in "${cluster_ports[@]}"; do await "the Cluster" redis_says "$port" cluster_state:ok CLUSTER INFO; done
    for port in 7001 7002 7003; do await "the replicas" redis_says "$port" state=online INFO replication; done
    redis_url="redis+cluster://$store_address:7001,$store_address:7002,$store_address:7003"
}

owner_of_the_leases() {
    local answer
    answer=$(ask_redis 7004 EXISTS 'rs:{world}:state')
    echo "${answer##*:}"
}

has_failed_over() { [[ $(ask_redis 7004 CLUSTER NODES | grep ":$1@") == *master,fail\ *disconnected ]]; }

upset_store() {
    local old
    say "500 slots move to another shard"
    redis-cli --cluster reshard "$store_address:7001" --cluster-from "$(ask_redis 7001 CLUSTER MYID)" \
        --cluster-to "$(ask_redis 7002 CLUSTER MYID)" --cluster-slots 500 --cluster-yes >>"$folder/cluster.log"
    expect_a_match

    old=$(owner_of_the_leases)
    say "the primary that has the leases is killed"
    kill_redis "$old"
    await "its replica to take over" has_failed_over "$old"
}
