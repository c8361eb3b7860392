"""The order of concepts: covers, navigation, measures, updates and preprocessing."""
