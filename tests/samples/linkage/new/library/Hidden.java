package library;

class Hidden {}
