module com.example.programs {
  requires dev.argand;
}
