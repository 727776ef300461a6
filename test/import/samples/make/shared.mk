SHARED := shared
