package library;

public class Hidden {}
