"""Works out what the report on a class shows. It only reads."""
