/** Training on data that stay in shards: what a shard computes, and how its sums are joined. */
package dev.argand.train.cluster;
