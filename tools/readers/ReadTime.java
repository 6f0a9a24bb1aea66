import dev.argand.io.DataFiles;

void main(String[] args) {
  long best = Long.MAX_VALUE;
  long spent = 0;
  for (int round = 0; round < 2 || (round < 10 && spent < 1_500_000_000L); round++) {
    System.gc();
    long start = System.nanoTime();
    DataFiles.read(args[0]).values().read();
    long took = System.nanoTime() - start;
    best = Math.min(best, took);
    spent += took;
  }
  IO.println(best / 1e6);
}
