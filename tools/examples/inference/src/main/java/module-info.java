module com.example.inference {
  requires dev.argand.store;
  requires dev.argand.plugin.activations;
  requires dev.argand.plugin.layers;
  requires dev.argand.plugin.pooling;
  requires dev.argand.plugin.scalar;
  requires dev.argand.plugin.vector;
}
